import { okAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Provider, SandboxSummary, Usage } from '../support/generated/types.ts';

const patienceMs = 5000;

/** Gives whether it has noted an end. The sandbox is running, so opening it starts nothing. */
const catchUp = (provider: Provider, id: string): Promise<boolean> =>
  attempt(async () => {
    const { isRunning, programOf, waitForProgram } = await import('./started.ts');
    await using sandbox = await unwrap(provider.resume({ id, signal: AbortSignal.timeout(patienceMs) }));
    const program = await unwrap(programOf(sandbox));
    if (isRunning(program)) return false;
    await unwrap(waitForProgram(sandbox, program));
    return true;
  }).unwrapOr(false);

/** The default place holds several kinds, and its list names the provider of each. */
const mayBeElsewhere = (one: SandboxSummary & { provider?: string }, { name }: Provider): boolean =>
  !['native', 'local'].includes(one.provider ?? name);

/**
 * Lists the sandboxes from their records. A process on this machine notes a program's end, and on another machine
 * the program can outlive that, as when a laptop is shut. So there, those that seem to be at work are asked.
 */
export const listSandboxes = (provider: Provider): Fallible<readonly SandboxSummary[]> =>
  provider.list().andThen((all) => {
    const working = all.filter(
      (one) => one.status === 'running' && one.activity?.state === 'working' && mayBeElsewhere(one, provider),
    );
    return attempt(() => Promise.all(working.map(({ id }) => catchUp(provider, id)))).andThen((noted) =>
      noted.includes(true) ? provider.list() : okAsync(all),
    );
  });

/** Each may cost a link to another machine, and a walk over its files. */
const measuredAtOnce = 4;

/** Starts none of them. One that cannot be measured, as when it has just been removed, has no figures. */
export async function measureSandboxes(
  provider: Provider,
  all: readonly SandboxSummary[],
): Promise<Map<string, Usage>> {
  const usages = new Map<string, Usage>();
  const waiting = all.values();
  const work = async (): Promise<void> => {
    for (const { id } of waiting) usages.set(id, await provider.usage({ id }).unwrapOr({}));
  };
  await Promise.all(Array.from({ length: measuredAtOnce }, work));
  return usages;
}
