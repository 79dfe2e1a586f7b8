import { SandboxError } from '../../core/index.ts';

export interface Flag {
  readonly type: 'string' | 'boolean';
  readonly short?: string;
  /** What help shows for its value. */
  readonly value?: string;
  readonly help: string;
}

export const flags = {
  repo: { type: 'string', value: '<path|url>', help: 'The repository. Default: the current directory.' },
  ref: { type: 'string', value: '<ref>', help: 'The branch, tag or commit to start from. Default: HEAD.' },
  dirty: { type: 'boolean', help: 'Start from the files as they are now, with uncommitted changes.' },
  include: { type: 'string', value: '<path>', help: 'With --dirty, also copy this ignored file. Can be repeated.' },
  'lfs-pointers': { type: 'boolean', help: 'Accept pointers in place of the files in Git LFS.' },
  out: { type: 'string', value: '<file>', help: 'Write the patch to this file instead of stdout.' },
  id: { type: 'string', value: '<id>', help: 'The sandbox’s id. Default: a random one.' },
  keep: { type: 'boolean', help: 'Keep the sandbox afterwards.' },
  formatter: { type: 'boolean', help: 'Run the project’s formatter on each file that a tool writes.' },
  env: { type: 'string', value: '<NAME[=value]>', help: 'Set a variable, or pass your own. Can be repeated.' },
  secret: {
    type: 'string',
    value: '<NAME@HOST>',
    help: 'Let the program use your variable NAME with HOST, without seeing it. Can be repeated.',
  },
  'allow-host': { type: 'string', value: '<host>', help: 'Admit a host, or *.example.com. Can be repeated.' },
  'allow-cidr': { type: 'string', value: '<range>', help: 'Admit addresses, also private ones. Can be repeated.' },
  'deny-cidr': { type: 'string', value: '<range>', help: 'Refuse addresses, whatever admits them. Can be repeated.' },
  network: { type: 'string', value: '<mode>', help: 'allow-all (every public address) or deny-all.' },
  timeout: { type: 'string', value: '<time>', help: 'End the command, or case, after this long: 90, 90s, 5m or 2h.' },
  force: { type: 'boolean', help: 'Remove it even if it has unread changes or, with --older-than, runs or was kept.' },
  snapshots: { type: 'boolean', help: 'Act on snapshots and prepared templates, not on sandboxes.' },
  'older-than': {
    type: 'string',
    value: '<age>',
    help: 'Clear what crashed callers left this long ago (30m, 12h, 7d), or snapshots unused for this long.',
  },
  filter: { type: 'string', value: '<id|group>', help: 'Run only these cases. Can be repeated.' },
  skip: { type: 'string', value: '<id=reason>', help: 'Do not run this case. Can be repeated.' },
  'known-failure': { type: 'string', value: '<id=reason>', help: 'This case must fail. Can be repeated.' },
  concurrency: { type: 'string', value: '<count>', help: 'How many cases run at once. Default: 4.' },
  format: { type: 'string', value: '<format>', help: 'The report: text (the default), json, junit or markdown.' },
  on: {
    type: 'string',
    value: '<place>',
    help: 'native (a jail, the default), local, ssh://[user@]host[:port] or coder://workspace.',
  },
  directory: {
    type: 'string',
    value: '<path>',
    help: 'Where sandboxes are kept there. Default: your state directory.',
  },
  json: { type: 'boolean', help: 'Print the result, or the error, as one line of JSON.' },
  verbose: { type: 'boolean', help: 'Print each event on stderr: lifecycle, commands, denials and reconnects.' },
  help: { type: 'boolean', short: 'h', help: 'Show this help.' },
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof flags;

export const commonFlags = (placeless = false): FlagName[] => [
  ...(placeless ? [] : (['on', 'directory'] as const)),
  'json',
  'verbose',
  'help',
];

export const usageError = (message: string): SandboxError => new SandboxError('InvalidInput', message);

const unitMs: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const longestTimeoutHours = 596;

export function parseTimeout(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/i.exec(text) ?? [];
  const ms = Math.ceil(Number(amount) * (unitMs[unit.toLowerCase()] ?? 0));
  if (ms > 0 && ms <= longestTimeoutHours * 3_600_000) return ms;
  throw usageError(
    `--timeout must be a time such as 90, 90s or 5m, above 0 and up to ${longestTimeoutHours}h, but got "${text}".`,
  );
}

/** A bare number could mean seconds or days, and `1M` a month, so neither is taken. */
export function parseAge(text: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}(?:\.\d+)?)([smhdSHD])$/.exec(text === '0' ? '0s' : text) ?? [];
  if (amount !== undefined) return Math.round(Number(amount) * (unitMs[unit.toLowerCase()] ?? 0));
  throw usageError(`--older-than must be a number with s, m, h or d, such as 30m, 12h or 7d, but got "${text}".`);
}

function parseVariable(text: string): [string, string] {
  const [name = '', ...rest] = text.split('=');
  if (name === '') throw usageError('--env needs a name before "=". Write --env NAME=value.');
  const value = rest.length > 0 ? rest.join('=') : process.env[name];
  if (value !== undefined) return [name, value];
  throw usageError(`--env ${name} passes your own ${name}, which is not set. Export it, or write --env ${name}=value.`);
}

export const parseEnv = (texts: readonly string[]): Record<string, string> =>
  Object.fromEntries(texts.map(parseVariable));
