import Type from 'typebox';
import { field, named, optional, shape } from './schema.ts';
import { Line, Name, Path, Text } from './values.ts';

const Variable = Type.String({ pattern: '^[A-Za-z_]\\w*$', expected: 'a variable name such as OPENAI_API_KEY' });
const Words = Type.Array(Text);
const Variables = Type.Record(Type.String(), Text, { propertyNames: Variable });
const Settings = Type.Record(Type.String(), Type.Record(Type.String(), Type.Unknown()));

const AgentKey = named(
  'AgentKey',
  'An API key that an agent can work with.',
  shape({
    variable: field(Variable, 'Your variable that holds it.'),
    url: field(Line, 'The address of the API. Its host is admitted, and gets the key.'),
    urlVariable: optional(Variable, 'Your variable that names another address.'),
    settings: optional(Settings, 'As the preset’s, when this key is used. `{variable}` and `{url}` are filled in.'),
  }),
);

const AgentUnasked = named(
  'AgentUnasked',
  'What lets an agent act without asking. It is used only in a sandbox with `isolation`.',
  shape({
    flags: optional(Words, 'Further flags.'),
    env: optional(Variables, 'Further variables.'),
    settings: optional(Settings, 'Further settings.'),
  }),
);

export const AgentPreset = named(
  'AgentPreset',
  'How `--agent` starts a coding agent.',
  shape({
    program: field(Name, 'A name on PATH, or a path from the top of the checkout.'),
    install: optional(Line, 'The command that the error for a missing program suggests.'),
    keys: optional(Type.Array(AgentKey), 'Each of these that you have set is brokered. One must be set.'),
    hosts: optional(Type.Array(Line), 'Further hosts to admit.'),
    env: optional(Variables, 'Variables for the program.'),
    passEnv: optional(Type.Array(Variable), 'Your variables that it gets, if you have set them.'),
    files: optional(Type.Array(Path), 'Files and folders of your HOME that come along, less credentials.'),
    movedBy: optional(Variables, 'For a variable of yours, the folder of HOME that it stands in for.'),
    without: optional(Type.Array(Name), 'Keys of your settings files that cannot work in a sandbox.'),
    settings: optional(
      Settings,
      'First-run settings, by JSON or TOML file of HOME. They outrank yours. `{checkout}` and `{folder}` are filled in.',
    ),
    flags: optional(Words, 'Flags that it always gets.'),
    interactive: optional(Words, 'Its arguments on a terminal, with a prompt. Default: `["{flags}", "{prompt}"]`.'),
    unattended: optional(Words, 'Its arguments to work on a prompt to its end. Default: the same.'),
    unasked: optional(AgentUnasked, 'What it gets only in a sandbox with `isolation`.'),
  }),
);
