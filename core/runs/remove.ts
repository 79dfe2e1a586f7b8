import { errAsync, okAsync } from 'neverthrow';
import { destroyChecked } from '../sandbox/prune/removal.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider, Sandbox } from '../support/generated/types.ts';
import { saveBeforeRemoval } from '../workspace/saved/before-removal.ts';
import { forgetApplied, mayBeApplied } from '../workspace/saved/entries.ts';
import { type Findings, findingsOf, mustKeep } from '../workspace/saved/findings.ts';
import { withStock } from '../workspace/stock/stock.ts';
import { survey } from '../workspace/survey.ts';

/** Gives what it found. If `mustKeep` holds of that, the sandbox is still there. */
export function removeUnlessOnlyCopy(provider: Provider, id: string): Fallible<Findings> {
  const unknown = ({ message }: SandboxError): SandboxError =>
    new SandboxError('NotEmpty', `The work in sandbox "${id}" cannot be checked and saved: ${message}`, {
      details: { refused: 'unknown' },
    });
  const saveAndDestroy = (sandbox: Sandbox): Fallible<Findings> =>
    destroyChecked(sandbox, (quiet) => saveBeforeRemoval(quiet, 'user').mapErr(unknown), mustKeep);
  // The first look ends no process, so a refusal leaves an agent at its work.
  const remove = (sandbox: Sandbox): Fallible<Findings> =>
    withStock(sandbox, (stock) => okAsync(findingsOf(stock)))
      .mapErr(unknown)
      .andThen((findings) => (mustKeep(findings) ? okAsync(findings) : saveAndDestroy(sandbox)));

  return provider
    .resume({ id })
    .orElse((error) =>
      provider
        .list()
        .andThen((sandboxes) => errAsync(sandboxes.some((sandbox) => sandbox.id === id) ? unknown(error) : error)),
    )
    .andThen((sandbox) =>
      remove(sandbox)
        .andTee(() => sandbox[Symbol.asyncDispose]())
        .orTee(() => sandbox[Symbol.asyncDispose]()),
    );
}

const patienceMs = 3000;

const instancesIn = (provider: Provider, id: string): Fallible<string[]> =>
  attempt(async () => {
    await using sandbox = await unwrap(provider.resume({ id }));
    const { sessions, closed } = await unwrap(survey(sandbox));
    return [...sessions, ...closed.map(({ session }) => session)].map(({ instance }) => instance);
  });

/** Saves nothing. What `apply` remembers of the sandbox goes too, if the sandbox can still say which that is. */
export const removeAnyway = (provider: Provider, id: string): Fallible<void> =>
  attempt(async () => {
    const ask = (): Promise<string[]> =>
      unlessAborted(instancesIn(provider, id), AbortSignal.timeout(patienceMs)).unwrapOr([]);
    const instances = (await mayBeApplied(id)) ? await ask() : [];
    await unwrap(provider.destroy({ id }));
    await forgetApplied(id, instances);
  });
