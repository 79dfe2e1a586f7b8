import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Checkout, Provider, Sandbox } from '../generated/types.ts';
import { listCheckouts } from '../workspace/find.ts';
import { hasUnreadChanges } from '../workspace/unread.ts';

/** Where someone who names only the sandbox expects to be: in its checkout if it has just one, or else in its root. */
export const workingDirectory = (sandbox: Sandbox): Fallible<string> =>
  listCheckouts(sandbox)
    .map(([only, other]) => (only && !other ? only.directory : sandbox.root))
    // A sandbox whose checkout is damaged is one that people need to look into.
    .orElse(() => okAsync(sandbox.root));

/** The checkout of the named session, or the only one. */
export const chooseCheckout = (sandbox: Sandbox, sessionId: string | undefined): Fallible<Checkout> =>
  listCheckouts(sandbox).andThen((all) => {
    const [match, other] = all.filter((checkout) => sessionId === undefined || checkout.sessionId === sessionId);
    if (match && !other) return okAsync(match);
    const problem = other ? 'several checkouts' : `no checkout${sessionId ? ` of session "${sessionId}"` : ''}`;
    const names = all.map((checkout) => JSON.stringify(checkout.sessionId)).join(', ');
    const message = `Sandbox "${sandbox.id}" has ${problem}.${names && ` Name one of its sessions: ${names}.`}`;
    return errAsync(new SandboxError(other ? 'InvalidInput' : 'NotFound', message));
  });

/** Destroys a sandbox unless it may hold the only copy of some work. Then `details.refused` says why not. */
export function destroyIfRead(provider: Provider, id: string): Fallible<void> {
  const refuse = (refused: 'unread' | 'unknown', why: string): SandboxError =>
    new SandboxError('NotEmpty', `Sandbox "${id}" ${why}`, { details: { refused } });
  const unknown = ({ message }: SandboxError): SandboxError =>
    refuse('unknown', `cannot be checked for unread changes: ${message}`);

  return provider
    .resume({ id })
    .orElse((error) =>
      provider
        .list()
        .andThen((sandboxes) => errAsync(sandboxes.some((sandbox) => sandbox.id === id) ? unknown(error) : error)),
    )
    .andThen((sandbox) =>
      hasUnreadChanges(sandbox)
        .mapErr(unknown)
        .andThen((unread) => (unread ? errAsync(refuse('unread', 'has changes that nobody has read.')) : okAsync()))
        .andThen(() => sandbox.destroy())
        .orTee(() => sandbox.close()),
    );
}
