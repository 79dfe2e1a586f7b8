import { Context, Effect, Layer } from 'effect';
import * as sandbay from '../../core/kit.ts';
import { keep } from '../../core/kit.ts';
import { acquire, inScope, type Operation, runOperation, type ScopedOperation } from './operations.ts';
import type { Sandbox } from './sandbox.ts';
import { type Checkout, type RepositoryCheckout, toCheckout } from './shim.generated.ts';

export type { Checkout, RepositoryCheckout };

export interface OpenOptions extends Omit<sandbay.WorkspaceOpenInput, 'sandbox' | 'signal'> {
  /** Where to work. */
  readonly sandbox: Sandbox;
}

type SessionOptions = Pick<OpenOptions, 'sessionId' | 'sandbox'>;

/** Gives each session a checkout of its own. */
export interface Workspace {
  /** Checks the source out, or finds the session's checkout. Closing the scope suspends it: only `close` removes it. */
  open(options: OpenOptions): ScopedOperation<'Workspace.open', Checkout>;
  /** A template for `create` that runs the set-up, once where there are snapshots. `open` then adopts the result. */
  template(options?: Omit<sandbay.WorkspaceTemplateInput, 'signal'>): Operation<'Workspace.template', sandbay.Template>;
  /** Closes a session by its id. */
  close(options: SessionOptions): Operation<'Workspace.close', void>;
  /** Gives the changes of a closed session. */
  recover(options: SessionOptions): Operation<'Workspace.recover', sandbay.RecoveredWork>;
}

export const Workspace: Context.Service<Workspace, Workspace> = Context.Service('sandbay/Workspace');

/** Describes the code that sessions work on. It does no I/O. */
export function make(options: sandbay.WorkspaceOptions): Workspace {
  const workspace = sandbay.createWorkspace(options);
  return {
    open: ({ sandbox, ...input }) => {
      // Whoever suspends a checkout means to come back to it.
      const suspend = async (checkout: sandbay.Checkout): Promise<unknown> =>
        await checkout.suspend().andThen(() => keep(sandbox.handle));
      const opened = acquire(
        'Workspace.open',
        (signal) => workspace.open({ ...input, sandbox: sandbox.handle, signal }),
        suspend,
      );
      return Effect.map(inScope(opened, suspend), toCheckout);
    },
    template: (input) => runOperation('Workspace.template', (signal) => workspace.template({ ...input, signal })),
    close: ({ sandbox, ...input }) =>
      runOperation('Workspace.close', (signal) => workspace.close({ ...input, sandbox: sandbox.handle, signal })),
    recover: ({ sandbox, ...input }) =>
      runOperation('Workspace.recover', (signal) => workspace.recover({ ...input, sandbox: sandbox.handle, signal })),
  };
}

export const layer = (options: sandbay.WorkspaceOptions): Layer.Layer<Workspace> =>
  Layer.succeed(Workspace, make(options));
