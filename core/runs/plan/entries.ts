import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { RunPlan } from '../../support/generated/types.ts';

export type PlanKey = keyof RunPlan;

/** One value of a plan, as a flag would give it. Flags and the project file both become a list of these. */
export interface Entry {
  readonly key: PlanKey;
  /** Empty for a switch. */
  readonly text: string;
  /** What a message calls it: the flag, or the key and its line. */
  readonly label: string;
  /** What a relative path in it starts from. */
  readonly base: string;
}

export const refusal = ({ label }: Pick<Entry, 'label'>, problem: string): SandboxError =>
  new SandboxError('InvalidInput', `${label} ${problem}`);

export const entriesOf = (entries: readonly Entry[], ...keys: PlanKey[]): Entry[] =>
  entries.filter(({ key }) => keys.includes(key));

export const lastOf = (entries: readonly Entry[], key: PlanKey): Entry | undefined =>
  entries.findLast((entry) => entry.key === key);

export const admitting: readonly PlanKey[] = ['secrets', 'allowHosts', 'allowCidrs'];

export const deniesAll = ({ key, text }: Entry): boolean => key === 'network' && text.toLowerCase() === 'deny-all';

/** The variable of an `env` or a `secrets` entry. */
export const variableOf = ({ key, text }: Entry): string => text.split(key === 'secrets' ? '@' : '=')[0] ?? '';

export const agentNameOf = ({ text }: Pick<Entry, 'text'>): string => text.trim().toLowerCase();

const startsFrom = ({ key }: Entry): boolean => key === 'ref' || key === 'dirty';
const givesVariable = ({ key }: Entry): boolean => key === 'env' || key === 'secrets';

/** Whether a flag leaves no room for a value of the file. Otherwise it comes later, and so adds to it or outranks it. */
const displaces = (flag: Entry, filed: Entry): boolean =>
  (flag.key === filed.key && ['setup', 'network', 'image'].includes(flag.key)) ||
  (startsFrom(flag) && startsFrom(filed)) ||
  (deniesAll(flag) && admitting.includes(filed.key)) ||
  ((admitting.includes(flag.key) || flag.key === 'agent') && deniesAll(filed)) ||
  (givesVariable(flag) && givesVariable(filed) && variableOf(flag) === variableOf(filed)) ||
  (flag.key === 'setupEnv' && filed.key === 'setupEnv' && variableOf(flag) === variableOf(filed));

export function merge(filed: readonly Entry[], flags: readonly Entry[]): Entry[] {
  const [filedAgent, agent] = [lastOf(filed, 'agent'), lastOf(flags, 'agent')];
  const isOtherAgent = filedAgent && agent && agentNameOf(filedAgent) !== agentNameOf(agent);
  const holds = (entry: Entry): boolean =>
    !(isOtherAgent && entry.key === 'agentArgs') && !flags.some((flag) => displaces(flag, entry));
  return [...filed.filter(holds), ...flags];
}
