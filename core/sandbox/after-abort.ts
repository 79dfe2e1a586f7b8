import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { warn } from '../support/errors/warn.ts';
import type { Provider } from '../support/generated/types.ts';
import { saveBeforeRemoval } from '../workspace/saved/before-removal.ts';
import { type Findings, mustKeep } from '../workspace/saved/findings.ts';
import { destroyChecked } from './prune/removal.ts';

const lacksSome = (findings: Findings): boolean => mustKeep(findings) || findings.unsaved.length > 0;

/**
 * Ends a sandbox whose run was cancelled. Nobody asked to lose its work, and nobody has seen it. So it is removed
 * only if all of its files could be saved, and is stopped otherwise. Gives whether it is gone.
 */
export function removeAfterAbort(provider: Provider, id: string): Fallible<boolean> {
  const keep = (reason: string): Fallible<boolean> =>
    provider.stop({ id }).map(() => {
      warn(`Sandbox ${id} is stopped and kept after an aborted run: ${reason}`, 'SANDBAY_KEPT');
      return false;
    });
  return provider
    .resume({ id })
    .andThen((sandbox) =>
      destroyChecked(sandbox, (quiet) => saveBeforeRemoval(quiet, 'user'), lacksSome)
        .andTee(() => sandbox[Symbol.asyncDispose]())
        .orTee(() => sandbox[Symbol.asyncDispose]()),
    )
    .map((findings) => (lacksSome(findings) ? 'a patch cannot hold all of its work.' : undefined))
    .orElse(({ message }) => okAsync(`its work cannot be saved (${message}).`))
    .andThen((reason) => (reason ? keep(reason) : okAsync(true)))
    .orElse((error) => (error.code === 'NotFound' ? okAsync(true) : errAsync(error)));
}
