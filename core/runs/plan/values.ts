import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseRange } from '../../gateway/addresses.ts';
import { parseRules, ruleAdvice } from '../../gateway/host-rules.ts';
import { resourceLimits, runPlan } from '../../support/generated/checks.ts';
import type { ResourceLimits } from '../../support/generated/types.ts';
import { explain } from '../../support/validation/explain.ts';
import { readPreset } from '../agents/choose.ts';
import type { SecretUse } from '../secrets.ts';
import { admitting, deniesAll, type Entry, entriesOf, lastOf, type PlanKey, refusal, variableOf } from './entries.ts';

type Given = Pick<Entry, 'text' | 'label'>;

export const unitMs: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const longestTimeoutHours = 596;

export function readTimeout(entry: Given): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/i.exec(entry.text.trim()) ?? [];
  const ms = Math.ceil(Number(amount) * (unitMs[unit.toLowerCase()] ?? 0));
  if (ms > 0 && ms <= longestTimeoutHours * 3_600_000) return ms;
  const range = `above 0 and up to ${longestTimeoutHours}h`;
  throw refusal(entry, `must be a time such as 90, 90s or 5m, ${range}, but got "${entry.text}".`);
}

export function readHostRule(entry: Given): string {
  const rule = entry.text.trim().toLowerCase();
  if (parseRules(rule).length > 0) return rule;
  // A URL is not repeated: it may hold a password.
  const shown = /^@?[^@/]*$/.test(rule) ? JSON.stringify(rule) : 'that host';
  throw refusal(entry, `cannot take ${shown}. ${ruleAdvice(rule, '--allow-cidr')}`);
}

function readHost(entry: Given): Omit<SecretUse, 'name'> {
  const text = entry.text.trim().toLowerCase();
  const [rule] = text.startsWith('@') ? [] : parseRules(text);
  if (rule) return rule.port === undefined ? { host: text } : { host: text.replace(/:\d+$/, ''), port: rule.port };
  throw refusal(
    entry,
    'takes one host, such as api.example.com or api.example.com:443, with no scheme or path. A port is a number from 1 to 65535.',
  );
}

function readPort(entry: Given): number {
  const port = /^\d+$/.test(entry.text.trim()) ? Number(entry.text) : 0;
  if (port >= 1 && port <= 65_535) return port;
  throw refusal(entry, `must be one port from 1 to 65535, but got "${entry.text}".`);
}

export interface Ports {
  readonly ports: readonly number[];
  readonly forward: readonly number[];
}

export function readPorts(entries: readonly Entry[]): Ports {
  const ports = new Set(entriesOf(entries, 'ports').map(readPort));
  const forwarded = entriesOf(entries, 'forward');
  const loop = forwarded.find((entry) => ports.has(readPort(entry)));
  if (loop) throw refusal(loop, `${loop.text} would lead to itself, since --port opens the same port. Drop one.`);
  return { ports: [...ports], forward: [...new Set(forwarded.map(readPort))] };
}

export function readRange(entry: Given): string {
  const range = entry.text.trim();
  if (parseRange(range)) return range;
  throw refusal(entry, `is not usable: "${range}" is no address range. Write one such as 10.0.0.0/8 or fd00::/8.`);
}

export function readSecretUse(entry: Given): SecretUse {
  const [, name, text] = /^([A-Za-z_]\w*)@(.+)$/s.exec(entry.text.trim()) ?? [];
  if (name !== undefined && text !== undefined) return { name, ...readHost({ ...entry, text }) };
  // The text is not repeated: it may be the key itself.
  throw refusal(entry, 'must be NAME@HOST: the name of a variable of yours, and the host that may get its value.');
}

export function readMode(entry: Given): 'allow-all' | 'deny-all' {
  const mode = entry.text.toLowerCase();
  if (mode === 'allow-all' || mode === 'deny-all') return mode;
  throw refusal(entry, `must be allow-all or deny-all, but got "${mode}". For some hosts, use --allow-host.`);
}

export function readStorage(entry: Given): 'copied' | 'layered' {
  const kind = entry.text.toLowerCase();
  if (kind === 'copied' || kind === 'layered') return kind;
  throw refusal(entry, `must be copied or layered, but got "${entry.text}".`);
}

export function readImage(entry: Given): string {
  const image = entry.text.trim();
  if (!runPlan({ image })) return image;
  // What stands before an `@` may be a password.
  const shown = image.includes('@') ? '' : `, but got ${JSON.stringify(image.slice(0, 200))}`;
  throw refusal(entry, `must name an image, such as node:24 or ghcr.io/team/tools:3${shown}.`);
}

/** Without a value, it stands for the caller's own variable. */
export function readVariable(entry: Given): { name: string; value: string | undefined } {
  const [name = '', ...rest] = entry.text.split('=');
  if (name === '') throw refusal(entry, 'needs a name before "=". Write NAME=value.');
  return { name, value: rest.length > 0 ? rest.join('=') : undefined };
}

const limitNames = ['memoryMb', 'cpus', 'processes'];

/** Of two figures for one limit, the later holds. */
export const readLimits = (entries: readonly Entry[]): ResourceLimits =>
  Object.assign({}, ...entriesOf(entries, 'limits').map(readLimit));

function readLimit(entry: Given): ResourceLimits {
  const [, given = '', figure] = /^\s*(\w+)\s*=\s*(-?\d*\.?\d+)\s*$/.exec(entry.text) ?? [];
  const name = limitNames.find((known) => known.toLowerCase() === given.toLowerCase());
  if (name === undefined)
    throw refusal(
      entry,
      `must be memoryMb, cpus or processes with a number, as in memoryMb=2048, but got "${entry.text}".`,
    );
  const limit = { [name]: Number(figure) };
  const problem = resourceLimits(limit);
  if (problem) throw refusal(entry, `is not usable: ${explain(problem, name)}.`);
  return limit;
}

/** No shell has expanded a `~` that stands in a file, or after `=`. */
export const readPath = ({ text, base }: Entry): string =>
  /^~(\/|$)/.test(text) ? join(homedir(), text.slice(1)) : resolve(base, text);

const readers: Partial<Record<PlanKey, (entry: Entry) => unknown>> = {
  image: readImage,
  timeout: readTimeout,
  limits: readLimit,
  allowHosts: readHostRule,
  allowCidrs: readRange,
  denyCidrs: readRange,
  secrets: readSecretUse,
  network: readMode,
  storage: readStorage,
  env: readVariable,
  setupEnv: readVariable,
  agentPresets: (entry) => readPreset(entry).preset.hosts?.map((text) => readHostRule({ ...entry, text })),
};

/** Throws the first mistake that shows without a look at the machine. */
export function checkEntries(entries: readonly Entry[]): void {
  for (const entry of entries) readers[entry.key]?.(entry);
  readPorts(entries);

  const [network, [admitter]] = [lastOf(entries, 'network'), entriesOf(entries, ...admitting)];
  if (network && deniesAll(network) && admitter) {
    throw refusal(network, `deny-all admits nothing, so ${admitter.label} cannot work. Drop one of them.`);
  }
  const [dirty, ref] = [lastOf(entries, 'dirty'), lastOf(entries, 'ref')];
  if (dirty && ref) {
    throw refusal(dirty, `starts from your files as they are, so it cannot go with ${ref.label}. Drop one.`);
  }
  const secrets = new Map(entriesOf(entries, 'secrets').map((entry) => [variableOf(entry), entry]));
  for (const variable of entriesOf(entries, 'env')) {
    const name = variableOf(variable);
    const secret = secrets.get(name);
    if (secret) {
      throw refusal(
        variable,
        `${name} would put into the sandbox what ${secret.label} keeps out of it. Drop one of them.`,
      );
    }
  }
}
