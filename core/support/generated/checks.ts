// Generated from spec/ by `npm run generate`. Do not edit.

import * as is from '../validation/is.ts';
import type * as types from './types.ts';

export const exactCommand: is.Check<types.ExactCommand> = is.object({
  command: is.string,
  cwd: is.string,
  envNames: is.array(is.string, 0),
  stdin: is.bytes,
});

export const approvalDecision: is.Check<types.ApprovalDecision> = is.oneOf([
  'accept',
  'acceptForSession',
  'decline',
  'cancel',
]);

export const approvalRequest: is.Check<types.ApprovalRequest> = is.object({
  sandboxId: is.string,
  summary: is.string,
  command: is.string,
  cwd: is.string,
  envNames: is.array(is.string, 0),
  stdin: is.string,
  stdinOpen: is.boolean,
  exact: exactCommand,
  escalate: is.boolean,
  reason: is.string,
  decisions: is.array(approvalDecision, 0),
  signal: is.signal,
});

export const approvalRule: is.Check<types.ApprovalRule> = is.object({
  prefix: is.union([
    is.matching(/^[^\0]*[^\s\0][^\0]*$/, 'words such as "git push"'),
    is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
  ]),
  decision: is.oneOf(['allow', 'ask', 'deny']),
  reason: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
});

export const approvals: is.Check<types.Approvals> = is.object({
  resolver: is.optional(is.callback),
  rules: is.optional(is.array(approvalRule, 0)),
});

export const localOptions: is.Check<types.LocalOptions> = is.object({
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  approvals: is.optional(approvals),
});

export const nativeOptions: is.Check<types.NativeOptions> = is.object({
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  approvals: is.optional(approvals),
  readable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  writable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  hidden: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  extraCertificates: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  cgroup: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  storage: is.optional(is.oneOf(['copied', 'layered'])),
  maxTemplateBytes: is.optional(is.integer(0)),
});

export const sshOptions: is.Check<types.SshOptions> = is.object({
  host: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  port: is.optional(is.integer(1, 65535)),
  username: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  configFile: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  identityFile: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  passphrase: is.optional(is.secret(is.union([is.string, is.callback]))),
  password: is.optional(is.secret(is.union([is.string, is.callback]))),
  knownHostsFile: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  acceptNewHostKey: is.optional(is.boolean),
  connectTimeoutMs: is.optional(is.integer(1, 2147483647)),
  maxSessions: is.optional(is.integer(5)),
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  reconnectGraceMs: is.optional(is.integer(0, 2147483647)),
  loginShell: is.optional(is.boolean),
  isolate: is.optional(is.boolean),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  readable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  writable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  hidden: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  extraCertificates: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  cgroup: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  storage: is.optional(is.oneOf(['copied', 'layered'])),
  maxTemplateBytes: is.optional(is.integer(0)),
  approvals: is.optional(approvals),
});

export const coderCreateSettings: is.Check<types.CoderCreateSettings> = is.object({
  template: is.matching(/^[^-\0][^\0]*$/, 'a name that does not start with "-"'),
  templateVersion: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  preset: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  parameters: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a parameter name without "=" or NUL'),
        is.union([
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
          is.number,
          is.boolean,
          is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 0),
        ]),
      ),
    ),
  ),
  parameterFile: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  useParameterDefaults: is.optional(is.boolean),
  ephemeralParameters: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a parameter name without "=" or NUL'),
        is.union([
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
          is.number,
          is.boolean,
          is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 0),
        ]),
      ),
    ),
  ),
  stopAfter: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  automaticUpdates: is.optional(is.oneOf(['always', 'never'])),
  org: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  owner: is.optional(is.matching(/^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$/, 'letters and digits with single inner hyphens')),
  ifExists: is.optional(is.oneOf(['attach', 'error'])),
  namePrefix: is.optional(
    is.matching(/^(?=.{1,19}$)[A-Za-z0-9]+(-[A-Za-z0-9]+)*$/, '1 to 19 letters and digits with single inner hyphens'),
  ),
  validate: is.optional(is.boolean),
});

export const coderOptions: is.Check<types.CoderOptions> = is.object({
  workspace: is.optional(is.union([is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), is.callback])),
  create: is.optional(coderCreateSettings),
  readyTimeoutMs: is.optional(is.integer(1, 2147483647)),
  ports: is.optional(is.array(is.integer(0, 65535), 0)),
  defaultWorkingDirectory: is.optional(
    is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  ),
  ownsLifecycle: is.optional(is.boolean),
  ensureStarted: is.optional(is.boolean),
  coderBinary: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  url: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  token: is.optional(is.secret(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'))),
  env: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
        is.matching(/^[^\0]*$/, 'a string without NUL characters'),
      ),
    ),
  ),
  waitMode: is.optional(is.oneOf(['yes', 'no', 'auto'])),
  loginShell: is.optional(is.boolean),
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  reconnectGraceMs: is.optional(is.integer(0, 2147483647)),
  isolate: is.optional(is.boolean),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  readable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  writable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  hidden: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  extraCertificates: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  cgroup: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  storage: is.optional(is.oneOf(['copied', 'layered'])),
  maxTemplateBytes: is.optional(is.integer(0)),
  approvals: is.optional(approvals),
});

export const launcherOptions: is.Check<types.LauncherOptions> = is.object({
  argv: is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1),
  scriptOnStdin: is.optional(is.boolean),
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  reconnectGraceMs: is.optional(is.integer(0, 2147483647)),
  loginShell: is.optional(is.boolean),
  isolate: is.optional(is.boolean),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  readable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  writable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  hidden: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  extraCertificates: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  cgroup: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  storage: is.optional(is.oneOf(['copied', 'layered'])),
  maxTemplateBytes: is.optional(is.integer(0)),
  approvals: is.optional(approvals),
});

export const containerOptions: is.Check<types.ContainerOptions> = is.object({
  image: is.optional(
    is.matching(
      /^(?!(?:tarball|dir|oci|(?:oci|docker)-archive|docker-daemon|containers-storage|sif|ostree|atomic):|docker:\/\/)[A-Za-z0-9][\w.:/@+-]{0,999}$/,
      'the name of an image, such as "node:24"',
    ),
  ),
  engine: is.optional(is.oneOf(['docker', 'podman'])),
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  extraCertificates: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  onPull: is.optional(is.callback),
  reconnectGraceMs: is.optional(is.integer(0, 2147483647)),
  approvals: is.optional(approvals),
});

export const podVolume: is.Check<types.PodVolume> = is.object({
  storageClass: is.optional(
    is.matching(/^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?$/, 'a name of lower-case letters, digits, "-" and "."'),
  ),
  sizeMb: is.optional(is.integer(1, 1099511627776)),
  ephemeral: is.optional(is.boolean),
});

export const podTemplate: is.Check<types.PodTemplate> = is.object({
  metadata: is.optional(
    is.object({
      labels: is.optional(is.record(is.string, is.string)),
      annotations: is.optional(is.record(is.string, is.string)),
    }),
  ),
  spec: is.optional(is.secret(is.record(is.string, is.anything))),
});

export const kubernetesOptions: is.Check<types.KubernetesOptions> = is.object({
  image: is.optional(
    is.matching(
      /^(?!(?:tarball|dir|oci|(?:oci|docker)-archive|docker-daemon|containers-storage|sif|ostree|atomic):|docker:\/\/)[A-Za-z0-9][\w.:/@+-]{0,999}$/,
      'the name of an image, such as "node:24"',
    ),
  ),
  namespace: is.optional(
    is.matching(
      /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/,
      '1 to 63 lower-case letters, digits and "-", starting and ending with a letter or digit',
    ),
  ),
  context: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  kubeconfig: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  kubectl: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  isolate: is.optional(is.boolean),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  readable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  writable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  hidden: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  extraCertificates: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  cgroup: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  storage: is.optional(is.oneOf(['copied', 'layered'])),
  maxTemplateBytes: is.optional(is.integer(0)),
  volume: is.optional(podVolume),
  user: is.optional(is.union([is.integer(0, 2147483647), is.oneOf(['image'])])),
  runtimeClassName: is.optional(
    is.matching(/^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?$/, 'a name of lower-case letters, digits, "-" and "."'),
  ),
  podTemplate: is.optional(podTemplate),
  readyTimeoutMs: is.optional(is.integer(1, 2147483647)),
  onWait: is.optional(is.callback),
  reconnectGraceMs: is.optional(is.integer(0, 2147483647)),
  approvals: is.optional(approvals),
});

export const customProcess: is.Check<types.CustomProcess> = is.object({
  stdin: is.optional(is.handle),
  stdout: is.handle,
  stderr: is.handle,
  wait: is.callback,
  kill: is.optional(is.callback),
});

export const customMachine: is.Check<types.CustomMachine> = is.object({
  spawn: is.callback,
  destroy: is.callback,
  stop: is.optional(is.callback),
  start: is.optional(is.callback),
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  readFile: is.optional(is.callback),
  writeFile: is.optional(is.callback),
  connect: is.optional(is.callback),
  setNetworkPolicy: is.optional(is.callback),
  setRequestTransformations: is.optional(is.callback),
  addRequestTransformations: is.optional(is.callback),
});

export const providerDefinition: is.Check<types.ProviderDefinition> = is.object({
  name: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  create: is.callback,
  find: is.optional(is.callback),
  list: is.optional(is.callback),
  capabilities: is.optional(
    is.object({
      isolation: is.optional(is.boolean),
      ports: is.optional(is.boolean),
      networkPolicy: is.optional(is.boolean),
      brokering: is.optional(is.boolean),
    }),
  ),
  approvals: is.optional(approvals),
});

export const workspaceSource: is.Check<types.WorkspaceSource> = is.object({ kind: is.string });

export const repositoryOptions: is.Check<types.RepositoryOptions> = is.object({
  source: workspaceSource,
  setup: is.optional(
    is.union([
      is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
      is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
    ]),
  ),
  setupEnv: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
        is.matching(/^[^\0]*$/, 'a string without NUL characters'),
      ),
    ),
  ),
  repositoryPath: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
});

export const committer: is.Check<types.Committer> = is.object({
  name: is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'),
  email: is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'),
});

export const workspaceOptions: is.Check<types.WorkspaceOptions> = is.object(
  {
    source: is.optional(workspaceSource),
    repositories: is.optional(is.record(is.string, is.union([repositoryOptions, workspaceSource]))),
    repositoryPath: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
    setup: is.optional(
      is.union([
        is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
        is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
      ]),
    ),
    setupEnv: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    setupTimeoutMs: is.optional(is.integer(1, 2147483647)),
    stepTimeoutMs: is.optional(is.integer(1, 2147483647)),
    keepClosedMs: is.optional(is.integer(0)),
    committer: is.optional(committer),
  },
  ['source', 'repositories'],
);

export const hostRepositoryOptions: is.Check<types.HostRepositoryOptions> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  ref: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  refs: is.optional(is.oneOf(['usual', 'none'])),
  include: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  lfs: is.optional(is.oneOf(['content', 'pointers', 'refuse'])),
});

export const workingTreeOptions: is.Check<types.WorkingTreeOptions> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  refs: is.optional(is.oneOf(['usual', 'none'])),
  include: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  lfs: is.optional(is.oneOf(['content', 'pointers', 'refuse'])),
});

export const gitRepositoryOptions: is.Check<types.GitRepositoryOptions> = is.object({
  url: is.secret(is.matching(/^[^-\0\r\n][^\0\r\n]*$/, 'the URL of a git repository')),
  ref: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  refs: is.optional(is.oneOf(['usual', 'none'])),
  credentials: is.optional(is.secret(is.callback)),
  username: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  fetch: is.optional(is.oneOf(['caller', 'sandbox'])),
  lfs: is.optional(is.oneOf(['content', 'pointers', 'refuse'])),
});

export const sandboxRepositoryOptions: is.Check<types.SandboxRepositoryOptions> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  ref: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  refs: is.optional(is.oneOf(['usual', 'none'])),
  lfs: is.optional(is.oneOf(['content', 'pointers', 'refuse'])),
});

export const sourceDefinition: is.Check<types.SourceDefinition> = is.object({
  name: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  fetch: is.callback,
  lfs: is.optional(is.oneOf(['content', 'pointers', 'refuse'])),
});

export const formatterProject: is.Check<types.FormatterProject> = is.object({
  sandbox: is.handle,
  root: is.string,
  files: is.array(is.string, 0),
});

export const formatter: is.Check<types.Formatter> = is.object({
  name: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  extensions: is.array(is.matching(/^\.[^/\0*]+$/, 'an ending with its dot, such as ".toml"'), 1),
  command: is.callback,
  stdin: is.optional(is.boolean),
  when: is.optional(is.callback),
  configFiles: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
});

export const formatEvent: is.Check<types.FormatEvent> = is.object({
  type: is.oneOf(['rewrote', 'failed', 'skipped']),
  path: is.string,
  formatter: is.string,
  message: is.string,
});

export const formatterOptions: is.Check<types.FormatterOptions> = is.object({
  formatters: is.optional(is.array(formatter, 0)),
  builtins: is.optional(is.boolean),
  timeoutMs: is.optional(is.integer(1, 2147483647)),
  onEvent: is.optional(is.callback),
});

export const boundToolOutputOptions: is.Check<types.BoundToolOutputOptions> = is.object({
  sandbox: is.optional(is.handle),
  checkout: is.optional(is.handle),
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  maxLines: is.optional(is.integer(1)),
  maxBytes: is.optional(is.integer(1)),
  retentionDays: is.optional(is.integer(1)),
});

export const toolContext: is.Check<types.ToolContext> = is.object({
  sandbox: is.handle,
  root: is.string,
  tool: is.string,
  paths: is.array(is.string, 0),
  signal: is.signal,
});

export const toolHooks: is.Check<types.ToolHooks> = is.object({
  afterRead: is.optional(is.callback),
  beforeWrite: is.optional(is.callback),
  afterWrite: is.optional(is.callback),
});

export const codingToolsOptions: is.Check<types.CodingToolsOptions> = is.object(
  {
    sandbox: is.optional(is.handle),
    checkout: is.optional(is.handle),
    root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    hooks: is.optional(is.union([toolHooks, is.array(toolHooks, 0)])),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    maxTimeoutMs: is.optional(is.integer(1, 2147483647)),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    escalation: is.optional(is.boolean),
  },
  ['sandbox', 'checkout'],
);

export const knownCapabilities: is.Check<types.KnownCapabilities> = is.object({
  isolation: is.optional(is.boolean),
  detach: is.optional(is.boolean),
  watch: is.optional(is.boolean),
  openFiles: is.optional(is.boolean),
  terminals: is.optional(is.boolean),
  ports: is.optional(is.boolean),
  reverseTunnels: is.optional(is.boolean),
  networkPolicy: is.optional(is.boolean),
  transparentNetwork: is.optional(is.boolean),
  brokering: is.optional(is.boolean),
  snapshots: is.optional(is.boolean),
  limits: is.optional(is.boolean),
});

export const networkPolicy: is.Check<types.NetworkPolicy> = is.object({
  mode: is.oneOf(['allow-all', 'deny-all', 'custom']),
  allowedHosts: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  allowedCIDRs: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  allowedServers: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  deniedCIDRs: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
});

export const template: is.Check<types.Template> = is.object({
  name: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  identity: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  network: is.optional(networkPolicy),
  env: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
        is.matching(/^[^\0]*$/, 'a string without NUL characters'),
      ),
    ),
  ),
  caches: is.optional(
    is.object({
      key: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
      paths: is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
    }),
  ),
  prepare: is.callback,
});

export const labels: is.Check<types.Labels> = is.record(
  is.matching(
    /^[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?$/,
    '1 to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit',
  ),
  is.matching(/^[ -~\u00a0-\uffff]{0,256}$/, 'a string of at most 256 characters, none of them a control character'),
  64,
);

export const resourceLimits: is.Check<types.ResourceLimits> = is.object({
  memoryMb: is.optional(is.integer(16, 1073741824)),
  cpus: is.optional(is.between(0.01, 8192)),
  processes: is.optional(is.integer(8, 4000000)),
});

export const providerCreateInput: is.Check<types.ProviderCreateInput> = is.object({
  id: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  env: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
        is.matching(/^[^\0]*$/, 'a string without NUL characters'),
      ),
    ),
  ),
  ports: is.optional(is.array(is.integer(0, 65535), 0)),
  snapshot: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  template: is.optional(template),
  network: is.optional(networkPolicy),
  labels: is.optional(labels),
  idleStopMs: is.optional(is.integer(1, 2592000000)),
  limits: is.optional(resourceLimits),
  signal: is.optional(is.signal),
});

export const providerEnsureInput: is.Check<types.ProviderEnsureInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  env: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
        is.matching(/^[^\0]*$/, 'a string without NUL characters'),
      ),
    ),
  ),
  ports: is.optional(is.array(is.integer(0, 65535), 0)),
  snapshot: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  template: is.optional(template),
  network: is.optional(networkPolicy),
  labels: is.optional(labels),
  idleStopMs: is.optional(is.integer(1, 2592000000)),
  limits: is.optional(resourceLimits),
  signal: is.optional(is.signal),
});

export const providerResumeInput: is.Check<types.ProviderResumeInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  env: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
        is.matching(/^[^\0]*$/, 'a string without NUL characters'),
      ),
    ),
  ),
  signal: is.optional(is.signal),
});

export const providerListInput: is.Check<types.ProviderListInput> = is.object({
  labels: is.optional(labels),
  signal: is.optional(is.signal),
});

export const rememberedPlan: is.Check<types.RememberedPlan> = is.object({
  repository: is.string,
  subfolder: is.string,
  program: is.optional(is.string),
  entries: is.array(is.object({ key: is.string, text: is.string, base: is.string }), 0),
  seal: is.string,
});

export const activity: is.Check<types.Activity> = is.object({
  state: is.oneOf(['working', 'ended']),
  exitCode: is.optional(is.integer(-9007199254740991)),
  at: is.string,
});

export const changeSize: is.Check<types.ChangeSize> = is.object({
  files: is.integer(0),
  insertions: is.integer(0),
  deletions: is.integer(0),
  at: is.string,
});

export const sandboxSummary: is.Check<types.SandboxSummary> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  status: is.oneOf(['running', 'stopped', 'preparing', 'unreadable']),
  root: is.optional(is.string),
  createdAt: is.optional(is.string),
  usedAt: is.optional(is.string),
  labels: is.optional(labels),
  plan: is.optional(rememberedPlan),
  activity: is.optional(activity),
  change: is.optional(changeSize),
});

export const providerUsageInput: is.Check<types.ProviderUsageInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const usage: is.Check<types.Usage> = is.object({
  memoryBytes: is.optional(is.integer(0)),
  cpuMs: is.optional(is.integer(0)),
  diskBytes: is.optional(is.integer(0)),
});

export const providerStopInput: is.Check<types.ProviderStopInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const providerDestroyInput: is.Check<types.ProviderDestroyInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const providerPruneInput: is.Check<types.ProviderPruneInput> = is.object({
  olderThanMs: is.integer(0),
  labels: is.optional(labels),
  includeKept: is.optional(is.boolean),
  force: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const pruneEntry: is.Check<types.PruneEntry> = is.object({
  kind: is.oneOf(['sandbox', 'leftover']),
  name: is.string,
  outcome: is.oneOf(['removed', 'running', 'kept', 'unread', 'unknown', 'failed']),
  detail: is.optional(is.string),
});

export const providerListSnapshotsInput: is.Check<types.ProviderListSnapshotsInput> = is.object({
  signal: is.optional(is.signal),
});

export const snapshot: is.Check<types.Snapshot> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  kind: is.oneOf(['snapshot', 'template', 'unreadable']),
  label: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  source: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  createdAt: is.optional(is.string),
  usedAt: is.optional(is.string),
});

export const providerRemoveSnapshotInput: is.Check<types.ProviderRemoveSnapshotInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const providerPruneSnapshotsInput: is.Check<types.ProviderPruneSnapshotsInput> = is.object({
  unusedForMs: is.integer(0),
  signal: is.optional(is.signal),
});

export const capabilities: is.Check<types.Capabilities> = is.object({
  isolation: is.boolean,
  detach: is.boolean,
  watch: is.boolean,
  openFiles: is.boolean,
  terminals: is.boolean,
  ports: is.boolean,
  reverseTunnels: is.boolean,
  networkPolicy: is.boolean,
  transparentNetwork: is.boolean,
  brokering: is.boolean,
  snapshots: is.boolean,
  limits: is.boolean,
});

export const content: is.Check<types.Content> = is.content;

export const outputChunk: is.Check<types.OutputChunk> = is.object({
  stream: is.oneOf(['stdout', 'stderr']),
  text: is.string,
});

export const execInput: is.Check<types.ExecInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    stdin: is.optional(content),
    maxOutputBytes: is.optional(is.integer(0, 134217728)),
    onOutput: is.optional(is.callback),
    escalate: is.optional(is.boolean),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const execResult: is.Check<types.ExecResult> = is.object({
  outcome: is.oneOf(['exited', 'signaled', 'timedOut']),
  exitCode: is.integer(0),
  signal: is.optional(is.string),
  outOfMemory: is.optional(is.boolean),
  truncated: is.boolean,
  durationMs: is.number,
  stdout: is.string,
  stderr: is.string,
});

export const spawnInput: is.Check<types.SpawnInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    stdin: is.optional(content),
    detached: is.optional(is.boolean),
    label: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    killOnFailure: is.optional(is.boolean),
    key: is.optional(is.matching(/^[^\0]{1,256}$/, '1 to 256 characters, none of them NUL')),
    stdoutOffset: is.optional(is.integer(0)),
    stderrOffset: is.optional(is.integer(0)),
    escalate: is.optional(is.boolean),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const attachInput: is.Check<types.AttachInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  stdoutOffset: is.optional(is.integer(0)),
  stderrOffset: is.optional(is.integer(0)),
  signal: is.optional(is.signal),
});

export const listProcessesInput: is.Check<types.ListProcessesInput> = is.object({ signal: is.optional(is.signal) });

export const exit: is.Check<types.Exit> = is.object({
  outcome: is.oneOf(['exited', 'signaled', 'timedOut']),
  exitCode: is.integer(0),
  signal: is.optional(is.string),
  outOfMemory: is.optional(is.boolean),
});

export const processSummary: is.Check<types.ProcessSummary> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  pid: is.integer(0),
  command: is.string,
  key: is.optional(is.matching(/^[^\0]{1,256}$/, '1 to 256 characters, none of them NUL')),
  startedAt: is.string,
  exit: is.optional(exit),
  terminal: is.optional(is.boolean),
  lost: is.optional(is.boolean),
});

export const killProcessInput: is.Check<types.KillProcessInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  killSignal: is.optional(is.matching(/^SIG[A-Z0-9]+$/, 'a signal name such as "SIGINT"')),
  graceMs: is.optional(is.integer(0, 2147483647)),
  graceAfterExit: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const terminalColours: is.Check<types.TerminalColours> = is.object({
  foreground: is.matching(/^#[0-9a-fA-F]{6}$/, 'a colour such as "#1e1e1e"'),
  background: is.matching(/^#[0-9a-fA-F]{6}$/, 'a colour such as "#1e1e1e"'),
});

export const startTerminalInput: is.Check<types.StartTerminalInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    columns: is.optional(is.integer(1, 10000)),
    rows: is.optional(is.integer(1, 10000)),
    detached: is.optional(is.boolean),
    answerQueries: is.optional(is.boolean),
    colours: is.optional(terminalColours),
    greeting: is.optional(is.string),
    alone: is.optional(is.boolean),
    yieldTimeMs: is.optional(is.integer(0, 2147483647)),
    maxOutputTokens: is.optional(is.integer(0, 250000)),
    shell: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    login: is.optional(is.boolean),
    escalate: is.optional(is.boolean),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const terminalOutput: is.Check<types.TerminalOutput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  running: is.boolean,
  exitCode: is.optional(is.integer(0)),
  timedOut: is.boolean,
  outOfMemory: is.optional(is.boolean),
  output: is.string,
  truncated: is.boolean,
});

export const writeTerminalInput: is.Check<types.WriteTerminalInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  content: content,
  yieldTimeMs: is.optional(is.integer(0, 2147483647)),
  maxOutputTokens: is.optional(is.integer(0, 250000)),
  signal: is.optional(is.signal),
});

export const readTerminalInput: is.Check<types.ReadTerminalInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  yieldTimeMs: is.optional(is.integer(0, 2147483647)),
  maxOutputTokens: is.optional(is.integer(0, 250000)),
  signal: is.optional(is.signal),
});

export const streamTerminalInput: is.Check<types.StreamTerminalInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const attachTerminalInput: is.Check<types.AttachTerminalInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  columns: is.integer(1, 10000),
  rows: is.integer(1, 10000),
  colours: is.optional(terminalColours),
  signal: is.optional(is.signal),
});

export const resizeTerminalInput: is.Check<types.ResizeTerminalInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  columns: is.integer(1, 10000),
  rows: is.integer(1, 10000),
  signal: is.optional(is.signal),
});

export const snapshotTerminalInput: is.Check<types.SnapshotTerminalInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const terminalSnapshot: is.Check<types.TerminalSnapshot> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  running: is.boolean,
  exitCode: is.optional(is.integer(0)),
  timedOut: is.boolean,
  outOfMemory: is.optional(is.boolean),
  command: is.string,
  cwd: is.string,
  columns: is.integer(1, 10000),
  rows: is.integer(1, 10000),
  output: is.string,
  outputBytes: is.integer(0),
});

export const listTerminalsInput: is.Check<types.ListTerminalsInput> = is.object({ signal: is.optional(is.signal) });

export const terminalSummary: is.Check<types.TerminalSummary> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  running: is.boolean,
  exitCode: is.optional(is.integer(0)),
  timedOut: is.boolean,
  outOfMemory: is.optional(is.boolean),
  command: is.string,
  cwd: is.string,
  columns: is.integer(1, 10000),
  rows: is.integer(1, 10000),
});

export const terminateTerminalInput: is.Check<types.TerminateTerminalInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  maxOutputTokens: is.optional(is.integer(0, 250000)),
  signal: is.optional(is.signal),
});

export const readFileInput: is.Check<types.ReadFileInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  offset: is.optional(is.integer(0)),
  length: is.optional(is.integer(0)),
  signal: is.optional(is.signal),
});

export const readLinesInput: is.Check<types.ReadLinesInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  offset: is.optional(is.integer(1)),
  limit: is.optional(is.integer(0)),
  textOnly: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const linePage: is.Check<types.LinePage> = is.object({
  lines: is.array(is.string, 0),
  truncated: is.boolean,
  total: is.optional(is.integer(0)),
  size: is.integer(0),
  head: is.bytes,
});

export const writeFileInput: is.Check<types.WriteFileInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  content: content,
  strategy: is.optional(is.oneOf(['replace', 'inPlace', 'append', 'create'])),
  offset: is.optional(is.integer(0)),
  expected: is.optional(is.matching(/^([0-9a-f]{64}|missing)$/, 'a SHA-256 in lower-case hex, or "missing"')),
  mode: is.optional(is.integer(0, 4095)),
  parents: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const statInput: is.Check<types.StatInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  follow: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const fileType: is.Check<types.FileType> = is.oneOf([
  'file',
  'directory',
  'symlink',
  'fifo',
  'socket',
  'blockDevice',
  'characterDevice',
]);

export const fileStat: is.Check<types.FileStat> = is.object({
  type: fileType,
  size: is.integer(0),
  mode: is.integer(0),
  uid: is.integer(0),
  gid: is.integer(0),
  atimeMs: is.number,
  mtimeMs: is.number,
  birthtimeMs: is.optional(is.number),
  device: is.matching(/^[0-9]{1,20}$/, 'a whole number in decimal'),
  inode: is.matching(/^[0-9]{1,20}$/, 'a whole number in decimal'),
  specialDevice: is.matching(/^[0-9]{1,20}$/, 'a whole number in decimal'),
  links: is.integer(0),
  blockSize: is.integer(0),
  blocks: is.integer(0),
});

export const checkAccessInput: is.Check<types.CheckAccessInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  read: is.optional(is.boolean),
  write: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const listDirectoryInput: is.Check<types.ListDirectoryInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  recursive: is.optional(is.boolean),
  follow: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const directoryEntry: is.Check<types.DirectoryEntry> = is.object({ name: is.string, type: fileType });

export const makeDirectoryInput: is.Check<types.MakeDirectoryInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  recursive: is.optional(is.boolean),
  mode: is.optional(is.integer(0, 4095)),
  signal: is.optional(is.signal),
});

export const makeTemporaryInput: is.Check<types.MakeTemporaryInput> = is.object({
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  prefix: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
  file: is.optional(is.boolean),
  suffix: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
  signal: is.optional(is.signal),
});

export const copyInput: is.Check<types.CopyInput> = is.object({
  from: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  to: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  recursive: is.optional(is.boolean),
  overwrite: is.optional(is.boolean),
  preserveTimestamps: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const removeInput: is.Check<types.RemoveInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  recursive: is.optional(is.boolean),
  emptyDirectory: is.optional(is.boolean),
  force: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const renameInput: is.Check<types.RenameInput> = is.object({
  from: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  to: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  signal: is.optional(is.signal),
});

export const symlinkInput: is.Check<types.SymlinkInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  target: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  signal: is.optional(is.signal),
});

export const hardLinkInput: is.Check<types.HardLinkInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  target: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  signal: is.optional(is.signal),
});

export const readLinkInput: is.Check<types.ReadLinkInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  signal: is.optional(is.signal),
});

export const realpathInput: is.Check<types.RealpathInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  signal: is.optional(is.signal),
});

export const setAttributesInput: is.Check<types.SetAttributesInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  size: is.optional(is.integer(0)),
  mode: is.optional(is.integer(0, 4095)),
  uid: is.optional(is.integer(0)),
  gid: is.optional(is.integer(0)),
  atimeMs: is.optional(is.number),
  mtimeMs: is.optional(is.number),
  signal: is.optional(is.signal),
});

export const openFileInput: is.Check<types.OpenFileInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  flag: is.optional(is.oneOf(['r', 'r+', 'w', 'wx', 'w+', 'wx+', 'a', 'ax', 'a+', 'ax+'])),
  mode: is.optional(is.integer(0, 4095)),
  follow: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const watchInput: is.Check<types.WatchInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  recursive: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const watchEvent: is.Check<types.WatchEvent> = is.object({
  type: is.oneOf(['create', 'update', 'remove']),
  path: is.string,
});

export const setPortsInput: is.Check<types.SetPortsInput> = is.object({
  ports: is.array(is.integer(0, 65535), 0),
  signal: is.optional(is.signal),
});

export const endpointInput: is.Check<types.EndpointInput> = is.object({
  port: is.integer(1, 65535),
  protocol: is.optional(is.oneOf(['http', 'https', 'ws', 'wss', 'tcp'])),
  localPort: is.optional(is.integer(1, 65535)),
  anyUser: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const endpoint: is.Check<types.Endpoint> = is.object({ url: is.string, port: is.integer(1, 65535) });

export const reverseTunnelInput: is.Check<types.ReverseTunnelInput> = is.object({
  port: is.integer(1, 65535),
  host: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  sandboxPort: is.optional(is.integer(0, 65535)),
  anyUser: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const setNetworkPolicyInput: is.Check<types.SetNetworkPolicyInput> = is.object({
  policy: networkPolicy,
  signal: is.optional(is.signal),
});

export const listDenialsInput: is.Check<types.ListDenialsInput> = is.object({ signal: is.optional(is.signal) });

export const denial: is.Check<types.Denial> = is.object({
  host: is.string,
  port: is.integer(-9007199254740991),
  address: is.optional(is.string),
  rule: is.string,
  kind: is.oneOf(['host', 'address', 'denied']),
  count: is.integer(-9007199254740991),
  lastAt: is.string,
});

export const watchDenialsInput: is.Check<types.WatchDenialsInput> = is.object({ signal: is.optional(is.signal) });

export const matcher: is.Check<types.Matcher> = is.object(
  { exact: is.optional(is.string), startsWith: is.optional(is.string), regex: is.optional(is.string) },
  ['exact', 'startsWith', 'regex'],
);

export const pairMatcher: is.Check<types.PairMatcher> = is.object({
  key: is.optional(matcher),
  value: is.optional(matcher),
});

export const requestMatch: is.Check<types.RequestMatch> = is.object({
  host: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  port: is.optional(is.integer(1, 65535)),
  path: is.optional(matcher),
  method: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  queryString: is.optional(is.array(pairMatcher, 0)),
  headers: is.optional(is.array(pairMatcher, 0)),
});

export const requestTransformation: is.Check<types.RequestTransformation> = is.object({
  match: requestMatch,
  transform: is.secret(is.object({ headers: is.record(is.string, is.string) })),
  allowPlainHttp: is.optional(is.boolean),
});

export const setRequestTransformationsInput: is.Check<types.SetRequestTransformationsInput> = is.object({
  transformations: is.array(requestTransformation, 0),
  signal: is.optional(is.signal),
});

export const addRequestTransformationsInput: is.Check<types.AddRequestTransformationsInput> = is.object({
  transformations: is.array(requestTransformation, 0),
  signal: is.optional(is.signal),
});

export const snapshotInput: is.Check<types.SnapshotInput> = is.object({
  label: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  signal: is.optional(is.signal),
});

export const forkInput: is.Check<types.ForkInput> = is.object({
  id: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  env: is.optional(
    is.secret(
      is.record(
        is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
        is.matching(/^[^\0]*$/, 'a string without NUL characters'),
      ),
    ),
  ),
  signal: is.optional(is.signal),
});

export const usageInput: is.Check<types.UsageInput> = is.object({ signal: is.optional(is.signal) });

export const closeInput: is.Check<types.CloseInput> = is.object({ signal: is.optional(is.signal) });

export const stopInput: is.Check<types.StopInput> = is.object({ signal: is.optional(is.signal) });

export const destroyInput: is.Check<types.DestroyInput> = is.object({ signal: is.optional(is.signal) });

export const processWriteInput: is.Check<types.ProcessWriteInput> = is.object({
  content: content,
  signal: is.optional(is.signal),
});

export const processCloseStdinInput: is.Check<types.ProcessCloseStdinInput> = is.object({
  signal: is.optional(is.signal),
});

export const processWaitInput: is.Check<types.ProcessWaitInput> = is.object({ signal: is.optional(is.signal) });

export const processIsRunningInput: is.Check<types.ProcessIsRunningInput> = is.object({
  signal: is.optional(is.signal),
});

export const processSetDetachedInput: is.Check<types.ProcessSetDetachedInput> = is.object({
  detached: is.boolean,
  signal: is.optional(is.signal),
});

export const processKillInput: is.Check<types.ProcessKillInput> = is.object({
  killSignal: is.optional(is.matching(/^SIG[A-Z0-9]+$/, 'a signal name such as "SIGINT"')),
  graceMs: is.optional(is.integer(0, 2147483647)),
  graceAfterExit: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const fileReadInput: is.Check<types.FileReadInput> = is.object({
  length: is.integer(0),
  offset: is.optional(is.integer(0)),
  signal: is.optional(is.signal),
});

export const fileWriteInput: is.Check<types.FileWriteInput> = is.object({
  content: is.bytes,
  signal: is.optional(is.signal),
});

export const fileSeekInput: is.Check<types.FileSeekInput> = is.object({
  offset: is.integer(-9007199254740991),
  from: is.optional(is.oneOf(['start', 'current'])),
  signal: is.optional(is.signal),
});

export const fileTruncateInput: is.Check<types.FileTruncateInput> = is.object({
  size: is.integer(0),
  signal: is.optional(is.signal),
});

export const fileStatInput: is.Check<types.FileStatInput> = is.object({ signal: is.optional(is.signal) });

export const fileSyncInput: is.Check<types.FileSyncInput> = is.object({ signal: is.optional(is.signal) });

export const fileCloseInput: is.Check<types.FileCloseInput> = is.object({ signal: is.optional(is.signal) });

export const tunnelCloseInput: is.Check<types.TunnelCloseInput> = is.object({ signal: is.optional(is.signal) });

export const workspaceOpenInput: is.Check<types.WorkspaceOpenInput> = is.object({
  sessionId: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  sandbox: is.handle,
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  resume: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const workspaceTemplateInput: is.Check<types.WorkspaceTemplateInput> = is.object({
  onOutput: is.optional(is.callback),
  signal: is.optional(is.signal),
});

export const workspaceCloseInput: is.Check<types.WorkspaceCloseInput> = is.object({
  sessionId: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  sandbox: is.handle,
  signal: is.optional(is.signal),
});

export const recoveredWork: is.Check<types.RecoveredWork> = is.object({
  patch: is.bytes,
  bases: is.record(is.string, is.string),
  expiresAt: is.string,
});

export const checkoutExecInput: is.Check<types.CheckoutExecInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    stdin: is.optional(content),
    maxOutputBytes: is.optional(is.integer(0, 134217728)),
    onOutput: is.optional(is.callback),
    escalate: is.optional(is.boolean),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const checkoutSpawnInput: is.Check<types.CheckoutSpawnInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    stdin: is.optional(content),
    detached: is.optional(is.boolean),
    label: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    killOnFailure: is.optional(is.boolean),
    key: is.optional(is.matching(/^[^\0]{1,256}$/, '1 to 256 characters, none of them NUL')),
    stdoutOffset: is.optional(is.integer(0)),
    stderrOffset: is.optional(is.integer(0)),
    escalate: is.optional(is.boolean),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const checkoutReadFileInput: is.Check<types.CheckoutReadFileInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  offset: is.optional(is.integer(0)),
  length: is.optional(is.integer(0)),
  signal: is.optional(is.signal),
});

export const checkoutWriteFileInput: is.Check<types.CheckoutWriteFileInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  content: content,
  strategy: is.optional(is.oneOf(['replace', 'inPlace', 'append', 'create'])),
  offset: is.optional(is.integer(0)),
  expected: is.optional(is.matching(/^([0-9a-f]{64}|missing)$/, 'a SHA-256 in lower-case hex, or "missing"')),
  mode: is.optional(is.integer(0, 4095)),
  parents: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const checkoutChangesInput: is.Check<types.CheckoutChangesInput> = is.object({
  since: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  signal: is.optional(is.signal),
});

export const checkoutChangedFilesInput: is.Check<types.CheckoutChangedFilesInput> = is.object({
  since: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  signal: is.optional(is.signal),
});

export const changedFile: is.Check<types.ChangedFile> = is.object({
  repository: is.string,
  path: is.string,
  status: is.oneOf(['added', 'modified', 'deleted', 'renamed']),
  previousPath: is.optional(is.string),
});

export const checkoutWriteLocalFileInput: is.Check<types.CheckoutWriteLocalFileInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  content: content,
  signal: is.optional(is.signal),
});

export const checkoutUpdateInput: is.Check<types.CheckoutUpdateInput> = is.object({
  branch: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  remote: is.optional(is.secret(is.matching(/^[^-\0\r\n][^\0\r\n]*$/, 'the URL of a git repository'))),
  signal: is.optional(is.signal),
});

export const move: is.Check<types.Move> = is.object({ repository: is.string, from: is.string, to: is.string });

export const updated: is.Check<types.Updated> = is.object({
  moved: is.array(move, 0),
  changed: is.array(is.string, 0),
  conflicts: is.array(is.string, 0),
});

export const checkoutPublishInput: is.Check<types.CheckoutPublishInput> = is.object({
  branch: is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'),
  message: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  keepCommits: is.optional(is.boolean),
  remote: is.optional(is.secret(is.matching(/^[^-\0\r\n][^\0\r\n]*$/, 'the URL of a git repository'))),
  uncommitted: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const published: is.Check<types.Published> = is.object({ branch: is.string, commit: is.string });

export const checkoutRepositoryInput: is.Check<types.CheckoutRepositoryInput> = is.object({
  name: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  signal: is.optional(is.signal),
});

export const checkoutCheckpointInput: is.Check<types.CheckoutCheckpointInput> = is.object({
  signal: is.optional(is.signal),
});

export const checkoutRestoreInput: is.Check<types.CheckoutRestoreInput> = is.object({
  checkpoint: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  signal: is.optional(is.signal),
});

export const restored: is.Check<types.Restored> = is.object({ undo: is.string, skipped: is.array(is.string, 0) });

export const checkoutSuspendInput: is.Check<types.CheckoutSuspendInput> = is.object({ signal: is.optional(is.signal) });

export const checkoutCloseInput: is.Check<types.CheckoutCloseInput> = is.object({ signal: is.optional(is.signal) });

export const savedListInput: is.Check<types.SavedListInput> = is.object({
  id: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  signal: is.optional(is.signal),
});

export const extraFiles: is.Check<types.ExtraFiles> = is.object({
  saved: is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
  unsaved: is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
});

export const savedWork: is.Check<types.SavedWork> = is.object({
  name: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  savedAt: is.string,
  expiresAt: is.optional(is.string),
  sessions: is.array(
    is.object({
      sessionId: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
      closed: is.boolean,
      bases: is.record(is.string, is.string),
      ignored: extraFiles,
      patchBytes: is.integer(0),
    }),
    0,
  ),
  beside: extraFiles,
});

export const savedReadInput: is.Check<types.SavedReadInput> = is.object({
  id: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  sessionId: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  all: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const savedRemoveInput: is.Check<types.SavedRemoveInput> = is.object({
  name: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  signal: is.optional(is.signal),
});

export const machineReadDescriptorInput: is.Check<types.MachineReadDescriptorInput> = is.object({
  descriptor: is.integer(0),
  length: is.integer(0),
  offset: is.integer(0),
  signal: is.optional(is.signal),
});

export const machineWriteDescriptorInput: is.Check<types.MachineWriteDescriptorInput> = is.object({
  descriptor: is.integer(0),
  content: is.bytes,
  offset: is.optional(is.integer(0)),
  signal: is.optional(is.signal),
});

export const machineTruncateDescriptorInput: is.Check<types.MachineTruncateDescriptorInput> = is.object({
  descriptor: is.integer(0),
  size: is.integer(0),
  signal: is.optional(is.signal),
});

export const machineStatDescriptorInput: is.Check<types.MachineStatDescriptorInput> = is.object({
  descriptor: is.integer(0),
  signal: is.optional(is.signal),
});

export const machineSyncDescriptorInput: is.Check<types.MachineSyncDescriptorInput> = is.object({
  descriptor: is.integer(0),
  signal: is.optional(is.signal),
});

export const machineCloseDescriptorInput: is.Check<types.MachineCloseDescriptorInput> = is.object({
  descriptor: is.integer(0),
  signal: is.optional(is.signal),
});

export const machineOpenTerminalInput: is.Check<types.MachineOpenTerminalInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    columns: is.optional(is.integer(1, 10000)),
    rows: is.optional(is.integer(1, 10000)),
    detached: is.optional(is.boolean),
    answerQueries: is.optional(is.boolean),
    colours: is.optional(terminalColours),
    greeting: is.optional(is.string),
    alone: is.optional(is.boolean),
    yieldTimeMs: is.optional(is.integer(0, 2147483647)),
    maxOutputTokens: is.optional(is.integer(0, 250000)),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const machineRunInput: is.Check<types.MachineRunInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    stdin: is.optional(content),
    maxOutputBytes: is.optional(is.integer(0, 134217728)),
    tap: is.optional(
      is.matching(
        /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
        '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
      ),
    ),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const rawExecResult: is.Check<types.RawExecResult> = is.object({
  outcome: is.oneOf(['exited', 'signaled', 'timedOut']),
  exitCode: is.integer(0),
  signal: is.optional(is.string),
  outOfMemory: is.optional(is.boolean),
  truncated: is.boolean,
  durationMs: is.number,
  stdout: is.bytes,
  stderr: is.bytes,
});

export const machineOpenTapInput: is.Check<types.MachineOpenTapInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const machineStartInput: is.Check<types.MachineStartInput> = is.object(
  {
    command: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    argv: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 1)),
    cwd: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    env: is.optional(
      is.secret(
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ),
    ),
    inheritEnv: is.optional(is.boolean),
    unsetEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
    timeoutMs: is.optional(is.integer(1, 2147483647)),
    stdin: is.optional(content),
    detached: is.optional(is.boolean),
    label: is.optional(is.matching(/^[^\0]*$/, 'a string without NUL characters')),
    killOnFailure: is.optional(is.boolean),
    key: is.optional(is.matching(/^[^\0]{1,256}$/, '1 to 256 characters, none of them NUL')),
    stdoutOffset: is.optional(is.integer(0)),
    stderrOffset: is.optional(is.integer(0)),
    signal: is.optional(is.signal),
  },
  ['command', 'argv'],
);

export const rawProcess: is.Check<types.RawProcess> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  pid: is.integer(0),
  stdout: is.stream,
  stderr: is.stream,
  stdoutOffset: is.integer(0),
  stderrOffset: is.integer(0),
  exit: is.stream,
});

export const machineWriteStdinInput: is.Check<types.MachineWriteStdinInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  content: is.optional(content),
  signal: is.optional(is.signal),
});

export const machineIsProcessRunningInput: is.Check<types.MachineIsProcessRunningInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const machineSetProcessDetachedInput: is.Check<types.MachineSetProcessDetachedInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  detached: is.boolean,
  signal: is.optional(is.signal),
});

export const machineAwaitSilenceInput: is.Check<types.MachineAwaitSilenceInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const machineIsListeningInput: is.Check<types.MachineIsListeningInput> = is.object({
  port: is.integer(1, 65535),
  signal: is.optional(is.signal),
});

export const machineConnectInput: is.Check<types.MachineConnectInput> = is.object({
  port: is.integer(1, 65535),
  outgoing: content,
  signal: is.optional(is.signal),
});

export const machineListenInput: is.Check<types.MachineListenInput> = is.object({
  port: is.integer(0, 65535),
  anyUser: is.optional(is.boolean),
  signal: is.optional(is.signal),
});

export const machineAcceptInput: is.Check<types.MachineAcceptInput> = is.object({
  port: is.integer(1, 65535),
  outgoing: content,
  signal: is.optional(is.signal),
});

export const machineUnlistenInput: is.Check<types.MachineUnlistenInput> = is.object({
  port: is.integer(1, 65535),
  signal: is.optional(is.signal),
});

export const machineListRefusalsInput: is.Check<types.MachineListRefusalsInput> = is.object({
  signal: is.optional(is.signal),
});

export const refusal: is.Check<types.Refusal> = is.object({
  authority: is.string,
  count: is.integer(-9007199254740991),
  lastAt: is.string,
});

export const machineIsInUseInput: is.Check<types.MachineIsInUseInput> = is.object({ signal: is.optional(is.signal) });

export const machineShutdownInput: is.Check<types.MachineShutdownInput> = is.object({ signal: is.optional(is.signal) });

export const supervisorCheckMachineInput: is.Check<types.SupervisorCheckMachineInput> = is.object({
  signal: is.optional(is.signal),
});

export const isolationProblem: is.Check<types.IsolationProblem> = is.object({ problem: is.string, remedy: is.string });

export const machineProblems: is.Check<types.MachineProblems> = is.object({
  isolation: is.optional(isolationProblem),
  redirection: is.optional(isolationProblem),
  limits: is.optional(isolationProblem),
  copies: is.optional(is.string),
  layers: is.optional(isolationProblem),
});

export const storedSettings: is.Check<types.StoredSettings> = is.object({
  ports: is.array(is.integer(0, 65535), 0),
  envNames: is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0),
  prepared: is.boolean,
  preparer: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  labels: is.optional(labels),
  idleStopMs: is.optional(is.integer(1, 2592000000)),
  limits: is.optional(resourceLimits),
});

export const supervisorCreateInput: is.Check<types.SupervisorCreateInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  settings: storedSettings,
  nonce: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const engineAddress: is.Check<types.EngineAddress> = is.object({
  name: is.oneOf(['docker', 'podman']),
  context: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  host: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
});

export const walls: is.Check<types.Walls> = is.object({
  readable: is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  writable: is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  hidden: is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  git: is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  toolchains: is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  links: is.record(is.string, is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  withheld: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  code: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
});

export const sandboxRecord: is.Check<types.SandboxRecord> = is.object({
  format: is.oneOf([1, 2]),
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  provider: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  nonce: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  createdAt: is.string,
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  aliases: is.optional(is.array(is.matching(/^\.?[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/, 'a directory’s name'), 0)),
  storage: is.optional(is.oneOf(['layered'])),
  container: is.optional(
    is.object({
      engine: engineAddress,
      image: is.matching(
        /^(?!(?:tarball|dir|oci|(?:oci|docker)-archive|docker-daemon|containers-storage|sif|ostree|atomic):|docker:\/\/)[A-Za-z0-9][\w.:/@+-]{0,999}$/,
        'the name of an image, such as "node:24"',
      ),
      copies: is.array(
        is.matching(
          /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
          '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
        ),
        0,
      ),
      id: is.optional(is.matching(/^[0-9a-f]{64}$/, 'a container’s id')),
    }),
  ),
  walls: is.optional(walls),
  network: is.optional(networkPolicy),
  admitted: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  secretHosts: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  ports: is.array(is.integer(0, 65535), 0),
  envNames: is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0),
  labels: is.optional(labels),
  idleStopMs: is.optional(is.integer(1, 2592000000)),
  limits: is.optional(resourceLimits),
  cgroup: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  prepared: is.boolean,
  preparer: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  kept: is.optional(is.boolean),
  plan: is.optional(rememberedPlan),
  activity: is.optional(activity),
  change: is.optional(changeSize),
});

export const located: is.Check<types.Located> = is.object({
  directory: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  record: sandboxRecord,
});

export const supervisorFindInput: is.Check<types.SupervisorFindInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const supervisorInspectInput: is.Check<types.SupervisorInspectInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const supervisorListInput: is.Check<types.SupervisorListInput> = is.object({ signal: is.optional(is.signal) });

export const supervisorClearLeftoversInput: is.Check<types.SupervisorClearLeftoversInput> = is.object({
  ageMs: is.integer(0),
  signal: is.optional(is.signal),
});

export const settingsChange: is.Check<types.SettingsChange> = is.object({
  ports: is.optional(is.array(is.integer(0, 65535), 0)),
  envNames: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  prepared: is.optional(is.boolean),
  kept: is.optional(is.boolean),
  network: is.optional(networkPolicy),
  admitted: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  plan: is.optional(rememberedPlan),
  activity: is.optional(activity),
  change: is.optional(changeSize),
});

export const supervisorSaveInput: is.Check<types.SupervisorSaveInput> = is.object({
  sandbox: located,
  change: settingsChange,
  signal: is.optional(is.signal),
});

export const supervisorUsageInput: is.Check<types.SupervisorUsageInput> = is.object({
  sandbox: located,
  signal: is.optional(is.signal),
});

export const supervisorReachHostInput: is.Check<types.SupervisorReachHostInput> = is.object({
  sandbox: located,
  branch: is.integer(0),
  unconfined: is.boolean,
  signal: is.optional(is.signal),
});

export const gatewayFacts: is.Check<types.GatewayFacts> = is.object({
  proxies: is.secret(
    is.record(
      is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  certificates: is.array(is.string, 0),
  missingSecrets: is.array(is.string, 0),
});

export const reached: is.Check<types.Reached> = is.object({
  baseEnv: is.secret(
    is.record(
      is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  gateway: is.optional(gatewayFacts),
  canLimit: is.optional(is.boolean),
});

export const supervisorReachGatewayInput: is.Check<types.SupervisorReachGatewayInput> = is.object({
  sandbox: located,
  branch: is.integer(0),
  start: is.boolean,
  signal: is.optional(is.signal),
});

export const supervisorClaimRemovalInput: is.Check<types.SupervisorClaimRemovalInput> = is.object({
  sandbox: located,
  claim: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const supervisorSnapshotInput: is.Check<types.SupervisorSnapshotInput> = is.object({
  sandbox: located,
  label: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  signal: is.optional(is.signal),
});

export const supervisorForkInput: is.Check<types.SupervisorForkInput> = is.object({
  sandbox: located,
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  envNames: is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0),
  signal: is.optional(is.signal),
});

export const supervisorRestoreInput: is.Check<types.SupervisorRestoreInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  settings: storedSettings,
  snapshot: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  signal: is.optional(is.signal),
});

export const sharedTemplate: is.Check<types.SharedTemplate> = is.object({
  name: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  identity: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  caches: is.optional(
    is.object({
      key: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
      paths: is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
    }),
  ),
  given: is.secret(is.string),
});

export const supervisorStartTemplateInput: is.Check<types.SupervisorStartTemplateInput> = is.object({
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  settings: storedSettings,
  template: sharedTemplate,
  signal: is.optional(is.signal),
});

export const templateStep: is.Check<types.TemplateStep> = is.object({ sandbox: located, toPrepare: is.boolean });

export const supervisorFinishTemplateInput: is.Check<types.SupervisorFinishTemplateInput> = is.object({
  succeeded: is.boolean,
  signal: is.optional(is.signal),
});

export const readFileToolInput: is.Check<types.ReadFileToolInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  offset: is.optional(is.integer(1)),
  limit: is.optional(is.integer(1)),
});

export const writeFileToolInput: is.Check<types.WriteFileToolInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  content: is.string,
});

export const editFileToolInput: is.Check<types.EditFileToolInput> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  old_string: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  new_string: is.string,
  replace_all: is.optional(is.boolean),
});

export const patchToolInput: is.Check<types.PatchToolInput> = is.object({
  patch: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
});

export const listFilesToolInput: is.Check<types.ListFilesToolInput> = is.object({
  path: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  glob: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
});

export const grepToolInput: is.Check<types.GrepToolInput> = is.object({
  pattern: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  path: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  glob: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  literal: is.optional(is.boolean),
  ignore_case: is.optional(is.boolean),
  context: is.optional(is.integer(0, 20)),
});

export const bashToolInput: is.Check<types.BashToolInput> = is.object({
  command: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  timeout_ms: is.optional(is.integer(1)),
  background: is.optional(is.boolean),
  escalate: is.optional(is.boolean),
});

export const bashOutputToolInput: is.Check<types.BashOutputToolInput> = is.object({
  job: is.integer(1),
  wait_ms: is.optional(is.integer(0, 60000)),
});

export const bashKillToolInput: is.Check<types.BashKillToolInput> = is.object({ job: is.integer(1) });

export const changesToolInput: is.Check<types.ChangesToolInput> = is.object({
  path: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
});

export const lifecycleEvent: is.Check<types.LifecycleEvent> = is.object({
  type: is.oneOf(['lifecycle']),
  phase: is.oneOf(['start', 'end']),
  id: is.string,
  sandboxId: is.string,
  operation: is.oneOf(['create', 'resume', 'fork', 'close', 'stop', 'destroy']),
  provider: is.string,
  durationMs: is.optional(is.number),
  error: is.optional(
    is.oneOf([
      'InvalidInput',
      'Unsupported',
      'Aborted',
      'LimitExceeded',
      'ConnectionLost',
      'Closed',
      'Failed',
      'NotFound',
      'AlreadyExists',
      'PermissionDenied',
      'IsDirectory',
      'NotDirectory',
      'NotEmpty',
      'Unavailable',
      'Authentication',
      'Declined',
      'TemplateFailed',
      'WorkspaceFailed',
      'CheckoutLost',
      'SetupFailed',
    ]),
  ),
});

export const commandEvent: is.Check<types.CommandEvent> = is.object({
  type: is.oneOf(['command']),
  phase: is.oneOf(['start', 'end']),
  id: is.string,
  sandboxId: is.string,
  operation: is.oneOf(['exec', 'spawn', 'startTerminal']),
  program: is.optional(is.string),
  internal: is.boolean,
  escalate: is.boolean,
  outcome: is.optional(is.oneOf(['exited', 'signaled', 'timedOut'])),
  exitCode: is.optional(is.integer(0)),
  durationMs: is.optional(is.number),
  error: is.optional(
    is.oneOf([
      'InvalidInput',
      'Unsupported',
      'Aborted',
      'LimitExceeded',
      'ConnectionLost',
      'Closed',
      'Failed',
      'NotFound',
      'AlreadyExists',
      'PermissionDenied',
      'IsDirectory',
      'NotDirectory',
      'NotEmpty',
      'Unavailable',
      'Authentication',
      'Declined',
      'TemplateFailed',
      'WorkspaceFailed',
      'CheckoutLost',
      'SetupFailed',
    ]),
  ),
});

export const approvalEvent: is.Check<types.ApprovalEvent> = is.object({
  type: is.oneOf(['approval']),
  phase: is.oneOf(['start', 'end']),
  id: is.string,
  sandboxId: is.string,
  program: is.optional(is.string),
  escalate: is.boolean,
  decision: is.optional(is.oneOf(['accept', 'decline', 'cancel', 'deny', 'none'])),
  durationMs: is.optional(is.number),
  error: is.optional(
    is.oneOf([
      'InvalidInput',
      'Unsupported',
      'Aborted',
      'LimitExceeded',
      'ConnectionLost',
      'Closed',
      'Failed',
      'NotFound',
      'AlreadyExists',
      'PermissionDenied',
      'IsDirectory',
      'NotDirectory',
      'NotEmpty',
      'Unavailable',
      'Authentication',
      'Declined',
      'TemplateFailed',
      'WorkspaceFailed',
      'CheckoutLost',
      'SetupFailed',
    ]),
  ),
});

export const reconnectEvent: is.Check<types.ReconnectEvent> = is.object({
  type: is.oneOf(['reconnect']),
  phase: is.oneOf(['start', 'end']),
  id: is.string,
  sandboxId: is.string,
  durationMs: is.optional(is.number),
  error: is.optional(
    is.oneOf([
      'InvalidInput',
      'Unsupported',
      'Aborted',
      'LimitExceeded',
      'ConnectionLost',
      'Closed',
      'Failed',
      'NotFound',
      'AlreadyExists',
      'PermissionDenied',
      'IsDirectory',
      'NotDirectory',
      'NotEmpty',
      'Unavailable',
      'Authentication',
      'Declined',
      'TemplateFailed',
      'WorkspaceFailed',
      'CheckoutLost',
      'SetupFailed',
    ]),
  ),
});

export const denialEvent: is.Check<types.DenialEvent> = is.object({
  type: is.oneOf(['denial']),
  sandboxId: is.string,
  host: is.string,
  port: is.integer(-9007199254740991),
  address: is.optional(is.string),
  rule: is.string,
  kind: is.oneOf(['host', 'address', 'denied']),
  count: is.integer(-9007199254740991),
  lastAt: is.string,
});

export const sandboxEvent: is.Check<types.SandboxEvent> = is.union([
  lifecycleEvent,
  commandEvent,
  approvalEvent,
  reconnectEvent,
  denialEvent,
]);

export const agentKey: is.Check<types.AgentKey> = is.object({
  variable: is.matching(/^[A-Za-z_]\w*$/, 'a variable name such as OPENAI_API_KEY'),
  url: is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'),
  urlVariable: is.optional(is.matching(/^[A-Za-z_]\w*$/, 'a variable name such as OPENAI_API_KEY')),
  settings: is.optional(is.record(is.string, is.record(is.string, is.anything))),
});

export const agentUnasked: is.Check<types.AgentUnasked> = is.object({
  flags: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 0)),
  env: is.optional(
    is.record(
      is.matching(/^[A-Za-z_]\w*$/, 'a variable name such as OPENAI_API_KEY'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  settings: is.optional(is.record(is.string, is.record(is.string, is.anything))),
});

export const agentPreset: is.Check<types.AgentPreset> = is.object({
  program: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  install: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  keys: is.optional(is.array(agentKey, 0)),
  hosts: is.optional(is.array(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'), 0)),
  env: is.optional(
    is.record(
      is.matching(/^[A-Za-z_]\w*$/, 'a variable name such as OPENAI_API_KEY'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  passEnv: is.optional(is.array(is.matching(/^[A-Za-z_]\w*$/, 'a variable name such as OPENAI_API_KEY'), 0)),
  files: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  movedBy: is.optional(
    is.record(
      is.matching(/^[A-Za-z_]\w*$/, 'a variable name such as OPENAI_API_KEY'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  without: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  settings: is.optional(is.record(is.string, is.record(is.string, is.anything))),
  flags: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 0)),
  interactive: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 0)),
  unattended: is.optional(is.array(is.matching(/^[^\0]*$/, 'a string without NUL characters'), 0)),
  unasked: is.optional(agentUnasked),
});

export const runPlan: is.Check<types.RunPlan> = is.object({
  image: is.optional(
    is.matching(
      /^(?!(?:tarball|dir|oci|(?:oci|docker)-archive|docker-daemon|containers-storage|sif|ostree|atomic):|docker:\/\/)[A-Za-z0-9][\w.:/@+-]{0,999}$/,
      'the name of an image, such as "node:24"',
    ),
  ),
  setup: is.optional(
    is.union([
      is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
      is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
    ]),
  ),
  setupEnv: is.optional(
    is.secret(
      is.union([
        is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ]),
    ),
  ),
  agent: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  agentArgs: is.optional(is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0)),
  agentPresets: is.optional(is.record(is.string, agentPreset)),
  check: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  ref: is.optional(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text')),
  dirty: is.optional(is.boolean),
  include: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  lfsPointers: is.optional(is.boolean),
  env: is.optional(
    is.secret(
      is.union([
        is.array(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'), 0),
        is.record(
          is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
          is.matching(/^[^\0]*$/, 'a string without NUL characters'),
        ),
      ]),
    ),
  ),
  secrets: is.optional(is.secret(is.array(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'), 0))),
  allowHosts: is.optional(is.array(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'), 0)),
  allowCidrs: is.optional(is.array(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'), 0)),
  denyCidrs: is.optional(is.array(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'), 0)),
  network: is.optional(is.oneOf(['allow-all', 'deny-all'])),
  ports: is.optional(is.array(is.integer(1, 65535), 0)),
  forward: is.optional(is.array(is.integer(1, 65535), 0)),
  readable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  writable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  storage: is.optional(is.oneOf(['copied', 'layered'])),
  limits: is.optional(resourceLimits),
  timeout: is.optional(is.union([is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'), is.number])),
  formatter: is.optional(is.boolean),
});

export const snapshotRecord: is.Check<types.SnapshotRecord> = is.object({
  format: is.oneOf([1, 2]),
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  kind: is.oneOf(['snapshot', 'template']),
  label: is.optional(is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters')),
  source: is.optional(
    is.matching(
      /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
      '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
    ),
  ),
  createdAt: is.string,
  aliases: is.array(is.matching(/^\.?[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/, 'a directory’s name'), 0),
  storage: is.optional(is.oneOf(['layered'])),
  container: is.optional(
    is.object({
      engine: engineAddress,
      image: is.matching(
        /^(?!(?:tarball|dir|oci|(?:oci|docker)-archive|docker-daemon|containers-storage|sif|ostree|atomic):|docker:\/\/)[A-Za-z0-9][\w.:/@+-]{0,999}$/,
        'the name of an image, such as "node:24"',
      ),
      copies: is.array(
        is.matching(
          /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
          '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
        ),
        0,
      ),
      id: is.optional(is.matching(/^[0-9a-f]{64}$/, 'a container’s id')),
    }),
  ),
});

export const sessionRecord: is.Check<types.SessionRecord> = is.object({
  format: is.union([is.oneOf([1]), is.oneOf([2])]),
  sessionId: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  instance: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  directory: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  repositories: is.array(
    is.object({
      name: is.matching(
        /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
        '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
      ),
      path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
      base: is.matching(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'a full commit id'),
      bare: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    }),
    1,
  ),
});

export const coderClaim: is.Check<types.CoderClaim> = is.object({
  format: is.oneOf([1]),
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  workspace: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  workspaceId: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  owned: is.boolean,
  created: is.optional(is.boolean),
  createdAt: is.string,
  labels: is.optional(labels),
});

export const podRecord: is.Check<types.PodRecord> = is.object({
  format: is.oneOf([1]),
  sandbox: sandboxRecord,
  image: is.matching(
    /^(?!(?:tarball|dir|oci|(?:oci|docker)-archive|docker-daemon|containers-storage|sif|ostree|atomic):|docker:\/\/)[A-Za-z0-9][\w.:/@+-]{0,999}$/,
    'the name of an image, such as "node:24"',
  ),
  pod: is.object({
    volume: is.optional(podVolume),
    user: is.optional(is.union([is.integer(0, 2147483647), is.oneOf(['image'])])),
    runtimeClassName: is.optional(
      is.matching(/^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?$/, 'a name of lower-case letters, digits, "-" and "."'),
    ),
    podTemplate: is.optional(podTemplate),
    isolate: is.optional(is.boolean),
  }),
  usedAt: is.optional(is.string),
  removers: is.optional(is.array(is.matching(/^[^\0\r\n]+$/, 'one non-empty line of text'), 0)),
  stopped: is.optional(is.boolean),
});

export const trustRecord: is.Check<types.TrustRecord> = is.object({
  format: is.oneOf([1]),
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  sha256: is.string,
  grants: is.array(is.string, 0),
});

export const savedRecord: is.Check<types.SavedRecord> = is.object({
  format: is.oneOf([1]),
  sessions: is.array(
    is.object({
      sessionId: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
      closed: is.boolean,
      bases: is.record(is.string, is.string),
      ignored: extraFiles,
    }),
    0,
  ),
  beside: extraFiles,
});

export const wallMark: is.Check<types.WallMark> = is.object({
  path: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  identity: is.optional(is.string),
  forbidden: is.optional(is.string),
});

export const wallMarks: is.Check<types.WallMarks> = is.array(wallMark, 0);

export const hostSettings: is.Check<types.HostSettings> = is.object({
  root: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  token: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  scratch: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  logs: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  useStamp: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  idleStopMs: is.optional(is.integer(1, 2592000000)),
  contained: is.optional(is.boolean),
  group: is.optional(is.object({ members: is.integer(0), memoryEvents: is.optional(is.integer(0)) })),
  gateway: is.optional(
    is.object({
      port: is.integer(-9007199254740991),
      redirectPort: is.optional(is.integer(-9007199254740991)),
      socket: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
    }),
  ),
});

export const hello: is.Check<types.Hello> = is.object({
  session: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  received: is.optional(is.integer(0)),
  graceMs: is.integer(0, 2147483647),
  baseEnv: is.secret(
    is.record(
      is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  env: is.secret(
    is.record(
      is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  looking: is.optional(is.boolean),
});

export const welcome: is.Check<types.Welcome> = is.object({
  received: is.integer(0),
  envNames: is.array(is.string, 0),
  redirected: is.optional(is.boolean),
});

export const processRecord: is.Check<types.ProcessRecord> = is.object({
  format: is.oneOf([1]),
  id: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  pid: is.integer(0),
  command: is.string,
  key: is.optional(is.matching(/^[^\0]{1,256}$/, '1 to 256 characters, none of them NUL')),
  startedAt: is.string,
  exit: is.optional(exit),
  terminal: is.optional(is.boolean),
});

export const processKey: is.Check<types.ProcessKey> = is.object({
  format: is.oneOf([1]),
  request: is.string,
  startedAt: is.string,
});

export const callMessage: is.Check<types.CallMessage> = is.object({
  operation: is.string,
  value: is.optional(is.anything),
  streams: is.optional(is.record(is.string, is.integer(0))),
});

export const wireError: is.Check<types.WireError> = is.object({
  code: is.oneOf([
    'InvalidInput',
    'Unsupported',
    'Aborted',
    'LimitExceeded',
    'ConnectionLost',
    'Closed',
    'Failed',
    'NotFound',
    'AlreadyExists',
    'PermissionDenied',
    'IsDirectory',
    'NotDirectory',
    'NotEmpty',
    'Unavailable',
    'Authentication',
    'Declined',
    'TemplateFailed',
    'WorkspaceFailed',
    'CheckoutLost',
    'SetupFailed',
  ]),
  message: is.string,
  errno: is.optional(is.string),
  capability: is.optional(is.string),
  outcome: is.optional(is.oneOf(['lost'])),
});

export const replyMessage: is.Check<types.ReplyMessage> = is.object({
  error: is.optional(wireError),
  value: is.optional(is.anything),
  streams: is.optional(is.record(is.string, is.integer(0))),
});

export const gatewayInlet: is.Check<types.GatewayInlet> = is.object({
  engine: is.array(is.string, 0),
  container: is.string,
  door: is.array(is.string, 0),
  env: is.secret(is.record(is.string, is.string)),
});

export const gatewaySettings: is.Check<types.GatewaySettings> = is.object({
  directory: is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'),
  nonce: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  token: is.matching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
  ),
  idleStopMs: is.optional(is.integer(1, 2592000000)),
});

export const gatewayRequest: is.Check<types.GatewayRequest> = is.object({
  action: is.oneOf(['refresh', 'lend', 'set', 'add', 'list', 'watch']),
  proxies: is.secret(is.record(is.string, is.string)),
  certificates: is.array(is.string, 0),
  inlet: is.optional(gatewayInlet),
  policy: is.optional(networkPolicy),
  transformations: is.optional(is.array(requestTransformation, 0)),
});

export const gatewayReply: is.Check<types.GatewayReply> = is.object({
  error: is.optional(wireError),
  missingSecrets: is.optional(is.array(is.string, 0)),
  denials: is.optional(is.array(denial, 0)),
});

export const supervisorSettings: is.Check<types.SupervisorSettings> = is.object({
  name: is.matching(/^[^\0]+$/, 'a non-empty string without NUL characters'),
  login: is.secret(
    is.record(
      is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  passed: is.secret(
    is.record(
      is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'),
      is.matching(/^[^\0]*$/, 'a string without NUL characters'),
    ),
  ),
  directory: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  root: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  isolate: is.optional(is.boolean),
  beatMs: is.optional(is.integer(0)),
  passEnv: is.optional(is.array(is.matching(/^[^=\0]+$/, 'a variable name without "=" or NUL'), 0)),
  readable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  writable: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  hidden: is.optional(is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0)),
  extraCertificates: is.optional(
    is.array(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL'), 0),
  ),
  cgroup: is.optional(is.matching(/^[^\0]{1,4096}$/, 'a path of 1 to 4096 characters, none of them NUL')),
  storage: is.optional(is.oneOf(['copied', 'layered'])),
  maxTemplateBytes: is.optional(is.integer(0)),
});
