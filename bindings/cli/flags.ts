import { type Entry, planFlags, SandboxError, unitMs } from '../../core/command-kit.ts';

export interface Flag {
  readonly type: 'string' | 'boolean';
  readonly short?: string;
  /** What help shows for its value. */
  readonly value?: string;
  readonly help: string;
}

export const flags = {
  ...planFlags,
  repo: {
    type: 'string',
    value: '<path|url>',
    help: 'The repository. For a new sandbox it can be a URL, fetched with your git credentials. Default: the current directory.',
  },
  'no-config': { type: 'boolean', help: 'Pass over the project’s sandbay.json.' },
  out: { type: 'string', value: '<file>', help: 'Write the patch to this file instead of stdout.' },
  id: { type: 'string', value: '<id>', help: 'The sandbox’s id. Default: two random words.' },
  detach: { type: 'boolean', help: 'Print the sandbox’s id and return, with the program left running.' },
  attempts: { type: 'string', short: 'n', value: '<count>', help: 'How many attempts run side by side. Default: 3.' },
  follow: { type: 'boolean', short: 'f', help: 'Go on until the program ends.' },
  keep: { type: 'boolean', help: 'Keep the sandbox afterwards.' },
  branch: {
    type: 'string',
    value: '<name>',
    help: 'Put the agent’s commits on this branch, and leave your files alone.',
  },
  again: { type: 'boolean', help: 'Bring all the work, also what was applied before.' },
  force: {
    type: 'boolean',
    help: 'Remove or replace it in spite of what it holds. With --older-than, also if it runs or was kept.',
  },
  snapshots: { type: 'boolean', help: 'Act on snapshots and prepared templates, not on sandboxes.' },
  saved: { type: 'boolean', help: 'Act on the patches that were saved from removed sandboxes.' },
  all: {
    type: 'boolean',
    help: 'Add the ignored files, and those beside the checkout, that were written after set-up.',
  },
  stat: { type: 'boolean', help: 'Show how much each file changes, in place of the patch.' },
  'older-than': {
    type: 'string',
    value: '<age>',
    help: 'Clear what crashed callers left this long ago (30m, 12h, 7d), or snapshots unused for this long.',
  },
  kept: {
    type: 'boolean',
    help: 'With --older-than, also remove kept sandboxes that are unused and hold no unread work.',
  },
  label: {
    type: 'string',
    value: '<key=value>',
    help: 'With --older-than, only sandboxes with this label. Can be repeated.',
  },
  filter: { type: 'string', value: '<id|group>', help: 'Run only these cases. Can be repeated.' },
  skip: { type: 'string', value: '<id=reason>', help: 'Do not run this case. Can be repeated.' },
  'known-failure': { type: 'string', value: '<id=reason>', help: 'This case must fail. Can be repeated.' },
  concurrency: { type: 'string', value: '<count>', help: 'How many cases run at once. Default: 4.' },
  format: { type: 'string', value: '<format>', help: 'The report: text (the default), json, junit or markdown.' },
  on: {
    type: 'string',
    value: '<place>',
    help: 'native (a jail, the default), local, docker://image, podman://image, k8s://image, ssh://[user@]host[:port] or coder://workspace.',
  },
  isolate: { type: 'boolean', help: 'With ssh://, coder:// or k8s://, use jails there.' },
  namespace: { type: 'string', value: '<name>', help: 'With k8s, the namespace. Default: the context’s.' },
  context: { type: 'string', value: '<name>', help: 'With k8s, the kubeconfig’s context. Default: the current one.' },
  pod: {
    type: 'string',
    value: '<name=value>',
    help: 'With k8s, set user, storageClass, sizeMb, ephemeral, runtimeClassName, podTemplate or readyTimeoutMs.',
  },
  directory: {
    type: 'string',
    value: '<path>',
    help: 'Where sandboxes are kept there. Default: sandbay/sandboxes in $XDG_STATE_HOME or ~/.local/state.',
  },
  cgroup: {
    type: 'string',
    value: '<path>',
    help: 'The delegated cgroup in which limits are enforced. Default: a scope of your systemd.',
  },
  usage: { type: 'boolean', help: 'Also measure each sandbox’s memory, CPU time and disk.' },
  json: { type: 'boolean', help: 'Print the result, or the error, as one line of JSON.' },
  verbose: { type: 'boolean', help: 'Print each event on stderr: lifecycle, commands, denials and reconnects.' },
  help: { type: 'boolean', short: 'h', help: 'Show this help.' },
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof flags;

export const isPlanFlag = (name: string): name is keyof typeof planFlags => Object.hasOwn(planFlags, name);

export const commonFlags = (placeless = false): FlagName[] => [
  ...(placeless ? [] : (['on', 'isolate', 'directory', 'namespace', 'context'] as const)),
  'json',
  'verbose',
  'help',
];

export const usageError = (message: string): SandboxError => new SandboxError('InvalidInput', message);

export const needsJail = ({ label }: Pick<Entry, 'label'>, cause?: SandboxError): SandboxError =>
  new SandboxError(
    'Unsupported',
    `${label} needs a jail to enforce it: use \`native\`, or add --isolate for another machine. Nothing was run.`,
    {
      cause,
    },
  );

/** A bare number could mean seconds or days, and `1M` a month, so neither is taken. */
export function parseAge(text: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}(?:\.\d+)?)([smhdSHD])$/.exec(text === '0' ? '0s' : text) ?? [];
  if (amount !== undefined) return Math.round(Number(amount) * (unitMs[unit.toLowerCase()] ?? 0));
  throw usageError(`--older-than must be a number with s, m, h or d, such as 30m, 12h or 7d, but got "${text}".`);
}
