import Type from 'typebox';
import { approvalFields } from './approvals.ts';
import { Labels } from './labels.ts';
import { Ports } from './operations/ports.ts';
import { isolateFields, remoteFields } from './remote.ts';
import { type Constructor, callback, field, named, optional, secret, shape } from './schema.ts';
import { Env, Id, Name, Path, Text, Timeout } from './values.ts';

const word = '[A-Za-z0-9]+(-[A-Za-z0-9]+)*$';
const Owner = Type.String({ pattern: `^${word}`, expected: 'letters and digits with single inner hyphens' });
const Prefix = Type.String({
  pattern: `^(?=.{1,19}$)${word}`,
  expected: '1 to 19 letters and digits with single inner hyphens',
});
const TemplateName = Type.String({ pattern: '^[^-\\0][^\\0]*$', expected: 'a name that does not start with "-"' });

const Parameters = secret(
  Type.Record(Type.String(), Type.Union([Text, Type.Number(), Type.Boolean(), Type.Array(Text)]), {
    propertyNames: Type.String({ pattern: '^[^=\\0]+$', expected: 'a parameter name without "=" or NUL' }),
  }),
);

const CreateSettings = named(
  'CoderCreateSettings',
  'How to create a Coder workspace.',
  shape({
    template: field(TemplateName, 'The template to create it from.'),
    templateVersion: optional(Name, 'Default: the active version.'),
    preset: optional(Name, 'A preset, whose values beat `parameters`. `none` turns the default preset off.'),
    parameters: optional(Parameters, 'The template’s parameters. They beat `parameterFile`.'),
    parameterFile: optional(Path, 'A YAML file of parameters, on the caller’s side.'),
    useParameterDefaults: optional(Type.Boolean(), 'Takes the template’s defaults for the rest. Default: false.'),
    ephemeralParameters: optional(Parameters, 'Parameters for the first build only.'),
    stopAfter: optional(Name, 'When Coder stops it by itself, such as `8h`.'),
    automaticUpdates: optional(Type.Enum(['always', 'never']), 'Whether a start takes the newest template version.'),
    org: optional(Name, 'The organization, where several have a template of that name.'),
    owner: optional(Owner, 'The owner of a workspace whose name is derived. Default: the user who is logged in.'),
    ifExists: optional(Type.Enum(['attach', 'error']), 'What to do if the workspace exists. Default: `attach`.'),
    namePrefix: optional(Prefix, 'Starts a derived name. Default: `agent`.'),
    validate: optional(Type.Boolean(), 'Checks first that `preset` exists. Default: true.'),
  }),
);

export const coderConstructors: Record<string, Constructor> = {
  coder: {
    description: 'Sandboxes in Coder workspaces. Give `workspace`, `create` or both.',
    options: named(
      'CoderOptions',
      'The options of `coder`.',
      shape({
        workspace: optional(
          Type.Union([Name, callback('((id: string) => string)')]),
          '`[owner/]name[.agent]`, or a function that gives it for a sandbox’s id. Default: derived from the id.',
        ),
        create: optional(CreateSettings, 'Creates the workspace if there is none.'),
        readyTimeoutMs: optional(Timeout, 'How long to wait for the workspace’s agent. Default: 300,000.'),
        ports: optional(Ports, 'The exposed ports of a sandbox that is created with none.'),
        defaultWorkingDirectory: optional(Path, 'An existing directory for new sandboxes to work in.'),
        ownsLifecycle: optional(
          Type.Boolean(),
          'Whether `stop` stops the workspace and `destroy` deletes it. Default: only one that `create` made.',
        ),
        ensureStarted: optional(
          Type.Boolean(),
          'Starts a stopped workspace. Default: with `create`, or when the workspace is owned.',
        ),
        coderBinary: optional(Path, 'Coder’s CLI. Default: `coder` on PATH.'),
        url: optional(Name, 'The deployment. Default: the CLI’s own login.'),
        token: optional(secret(Name), 'A session token. Default: the CLI’s own login.'),
        env: optional(Env, 'More variables for the CLI. They do not reach the sandbox.'),
        waitMode: optional(
          Type.Enum(['yes', 'no', 'auto']),
          'Whether `coder ssh` itself waits for start-up scripts. Default: `no`.',
        ),
        loginShell: optional(Type.Boolean(), 'Starts from the environment of a login shell. Default: true.'),
        directory: remoteFields.directory,
        reconnectGraceMs: remoteFields.reconnectGraceMs,
        ...isolateFields,
        ...approvalFields,
      }),
    ),
  },
};

export const CoderClaim = named(
  'CoderClaim',
  'What the caller’s side remembers of a sandbox in a Coder workspace.',
  shape({
    format: field(Type.Literal(1), 'The version of this format.'),
    id: field(Id, 'The sandbox’s id.'),
    workspace: field(Name, 'The workspace, as `[owner/]name`.'),
    workspaceId: field(Name, 'Coder’s id of the workspace.'),
    owned: field(Type.Boolean(), 'Whether the workspace ends with the sandbox.'),
    created: optional(
      Type.Boolean(),
      'Whether the workspace was created for it. `prune` deletes no other. Default: false.',
    ),
    createdAt: field(Type.String(), 'When the sandbox was created, in ISO 8601.'),
    labels: optional(Labels, 'The sandbox’s.'),
  }),
);
