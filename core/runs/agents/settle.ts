import type { AgentKey, AgentPreset } from '../../support/generated/types.ts';
import { type Entry, entriesOf, type PlanKey, refusal, variableOf } from '../plan/entries.ts';
import { readVariable } from '../plan/values.ts';
import type { Belongings } from './belongings.ts';
import { chooseAgent, isWebAddress, readPreset } from './choose.ts';

/** The agent of a plan, with all that it names on this machine looked up. */
export interface Agent {
  /** What messages call it: the flag or the key, and its value. */
  readonly label: string;
  readonly preset: AgentPreset;
  /** The user's own flags for it. */
  readonly flags: readonly string[];
  /** The keys in use, each with the address that holds. */
  readonly keys: readonly AgentKey[];
  /** The variables that it keeps out of the sandbox. */
  readonly brokered: readonly string[];
  readonly hosts: readonly string[];
  /** The addresses that the user has named, as host and port. They may be private. */
  readonly servers: readonly string[];
  belongings(): Promise<Belongings>;
}

const own = (name: string | undefined): string | undefined =>
  (name !== undefined && Object.hasOwn(process.env, name) && process.env[name]?.trim()) || undefined;

const givenFor = (entries: readonly Entry[], name: string | undefined): Entry | undefined =>
  entriesOf(entries, 'env', 'secrets').findLast((entry) => variableOf(entry).trim() === name);

/** No message repeats the address, which may hold a password. */
function addressOf(key: AgentKey, entries: readonly Entry[], agent: Pick<Entry, 'label'>): string {
  const { variable, urlVariable } = key;
  const given = givenFor(entries, urlVariable);
  const written = given?.key === 'env' ? readVariable(given).value : undefined;
  const url = written ?? own(urlVariable) ?? key.url;
  if (!isWebAddress(url)) {
    throw refusal(agent, `cannot use your ${urlVariable}: it must be an address such as ${key.url}.`);
  }
  const { protocol, hostname, username, password, search } = new URL(url);
  if (username || password || search) {
    throw refusal(agent, `cannot use your ${urlVariable}: its login or query would enter the sandbox. Take that out.`);
  }
  if (givenFor(entries, variable)) return url;
  // A project's file could otherwise send the key anywhere, with no word of it in the trust question.
  if (given && written !== undefined) {
    const remedy = `Export ${urlVariable} instead, or add --secret ${variable}@${hostname}.`;
    throw refusal(given, `${urlVariable} does not decide where your ${variable} goes. ${remedy}`);
  }
  if (['[::1]', '0.0.0.0'].includes(hostname)) {
    throw refusal(agent, `cannot reach ${hostname} from a jail. Write localhost in your ${urlVariable}.`);
  }
  // The gateway would leave the placeholder in, and the agent would blame the key.
  if (protocol === 'http:' && !/^(localhost|127(\.\d+){3})$/.test(hostname)) {
    const remedy = `Use https, or hand the key over with --env ${variable}.`;
    throw refusal(agent, `would send your ${variable} to ${hostname} unencrypted. ${remedy}`);
  }
  return url;
}

function serverOf(url: string): string {
  const { hostname, port, protocol } = new URL(url);
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}

/**
 * Gives the plan's agent, and its entries with the agent's secrets and variables among them. So a kept sandbox
 * takes these again as it takes any other. It gets no further key, since its policy was made for these.
 */
export function settleAgent(
  given: readonly Entry[],
  { keptAs }: { keptAs?: string } = {},
): { agent: Agent | undefined; entries: readonly Entry[] } {
  const chosen = chooseAgent(given);
  const flags = entriesOf(given, 'agentArgs');
  const entries = given.filter((one) => one.key !== 'agentPresets' || readPreset(one).name === chosen?.name);
  if (!chosen) {
    if (flags[0]) throw refusal(flags[0], 'is for an agent. Name one with --agent.');
    return { agent: undefined, entries };
  }
  const { entry, name, preset } = chosen;
  const label = `${entry.label} ${name}`;
  const { keys: offered = [], passEnv = [], hosts = [] } = preset;
  const keys = offered
    .filter(({ variable }) => givenFor(entries, variable) ?? (!keptAs && own(variable)))
    .map((key) => ({ ...key, url: addressOf(key, entries, { label }) }));
  if (offered.length > 0 && keys.length === 0) {
    const names = offered.map(({ variable }) => variable).join(' or ');
    if (keptAs)
      throw refusal({ label }, `needs ${names}, which sandbox "${keptAs}" was not made with. Start a new one.`);
    throw refusal({ label }, `needs an API key. Export ${names}. A subscription's login is never copied.`);
  }

  const made = (key: PlanKey, text: string): Entry => ({ key, text, label, base: entry.base });
  const brokered = keys.filter(({ variable }) => !givenFor(entries, variable));
  const passed = new Set([...keys.flatMap(({ urlVariable }) => urlVariable ?? []), ...passEnv]);
  const added = [
    ...brokered.map(({ variable, url }) => made('secrets', `${variable}@${new URL(url).hostname}`)),
    ...[...passed].filter((one) => own(one) && !givenFor(entries, one)).map((one) => made('env', one)),
  ];
  let belongings: Promise<Belongings> | undefined;
  const agent: Agent = {
    label,
    preset,
    flags: flags.map(({ text }) => text),
    keys,
    brokered: brokered.map(({ variable }) => variable),
    hosts: [...hosts, ...keys.map(({ url }) => new URL(url).hostname)],
    servers: keys.filter(({ url, urlVariable }) => url === own(urlVariable)).map(({ url }) => serverOf(url)),
    belongings: () => (belongings ??= import('./belongings.ts').then(({ gather }) => gather(preset))),
  };
  return { agent, entries: [...entries, ...added] };
}
