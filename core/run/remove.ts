import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Provider, Sandbox } from '../generated/types.ts';
import { destroyChecked } from '../prune/removal.ts';
import { saveBeforeRemoval } from '../saved/before-removal.ts';
import { type Findings, findingsOf, mustKeep } from '../saved/findings.ts';
import { withStock } from '../workspace/stock/stock.ts';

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
