import { provenPlan, sealed } from '../support/caller/seal.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { planKeys } from '../support/generated/plan.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { internalsOf } from '../workspace/internals.ts';
import { type Entry, entriesOf, type PlanKey, variableOf } from './plan/entries.ts';
import { readSecretUse } from './plan/values.ts';
import { readSecret, type Secret } from './secrets.ts';

/** What a sandbox was made from. */
export interface Remembered {
  readonly entries: readonly Entry[];
  /** A folder on this machine, or a URL. */
  readonly repository: string;
  readonly subfolder: string;
  readonly program?: string | undefined;
}

const isPlanKey = (key: string): key is PlanKey => Object.hasOwn(planKeys, key);

/** A variable that was given a value goes whole: its name alone would stand for the caller's own. */
function withoutValues(entries: readonly Entry[]): Entry[] {
  const isVariable = ({ key }: Entry): boolean => key === 'env' || key === 'setupEnv';
  const nameOf = (entry: Entry): string => `${entry.key} ${variableOf(entry)}`;
  const last = new Map(entries.filter(isVariable).map((entry) => [nameOf(entry), entry]));
  return entries.filter(
    (entry) => !isVariable(entry) || (last.get(nameOf(entry)) === entry && !entry.text.includes('=')),
  );
}

const withoutLogin = (repository: string): string => repository.replace(/^(https?:\/\/)[^/]*@/i, '$1');

/** Stores a plan with a sandbox, less the values of its variables. */
export const rememberPlan = (sandbox: Sandbox, plan: Remembered): Fallible<void> =>
  attempt(async () => {
    const { placement } = internalsOf(sandbox);
    if (!placement) return;
    const entries = withoutValues(plan.entries).map(({ key, text, base }) => ({ key, text, base }));
    const { subfolder, program } = plan;
    const stored = await sealed(placement, { repository: withoutLogin(plan.repository), subfolder, program, entries });
    await unwrap(placement.save({ plan: stored }));
  }, `store the plan of sandbox "${sandbox.id}"`);

/** Gives a plan only if this user stored it with this sandbox: without a jail, an agent can write the record. */
export async function recallPlan(sandbox: Sandbox): Promise<Remembered | undefined> {
  const { placement } = internalsOf(sandbox);
  const plan = placement && (await provenPlan(placement));
  if (!plan) return undefined;
  const { repository, subfolder, program } = plan;
  const entries = plan.entries.flatMap(({ key, text, base }) =>
    isPlanKey(key) ? { key, text, base, label: `--${planKeys[key].flag}` } : [],
  );
  return { repository, subfolder, program, entries };
}

/** So that a listing names the program that was started last. */
export async function rememberProgram(sandbox: Sandbox, program: string): Promise<void> {
  const plan = await recallPlan(sandbox);
  if (plan && plan.program !== program) await rememberPlan(sandbox, { ...plan, program });
}

/** What a kept sandbox's plan takes from the caller again. */
export interface Retaken {
  readonly subfolder: string;
  readonly env: Record<string, string>;
  readonly secrets: readonly Secret[];
  /** The variables and secrets that the plan names, and for which the caller has no usable value. */
  readonly unset: readonly Entry[];
  /** The sandbox has a plan whose seal does not hold, so nothing was taken. */
  readonly unproven: boolean;
}

/** A variable that `given` names is left to that. */
export async function retake(sandbox: Sandbox, given: readonly Entry[]): Promise<Retaken> {
  const plan = await recallPlan(sandbox);
  const unproven = !plan && internalsOf(sandbox).placement?.settings.plan !== undefined;
  const overridden = new Set(entriesOf(given, 'env', 'secrets').map(variableOf));
  const [env, secrets, unset]: [[string, string][], Secret[], Entry[]] = [[], [], []];
  for (const entry of entriesOf(plan?.entries ?? [], 'env', 'secrets')) {
    const name = variableOf(entry).trim();
    if (overridden.has(name)) continue;
    const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    const secret = entry.key === 'secrets' ? readSecret(readSecretUse(entry), process.env) : undefined;
    if (value === undefined || secret?.isErr()) unset.push(entry);
    else if (secret?.isOk()) secrets.push(secret.value);
    else env.push([name, value]);
  }
  return { subfolder: plan?.subfolder ?? '', env: Object.fromEntries(env), secrets, unset, unproven };
}
