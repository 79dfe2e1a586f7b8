import { attempt, type Fallible, unwrap } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Checkout, Denial, Exit, Provider, Sandbox, Workspace } from '../generated/types.ts';
import { keep } from '../prune/keep.ts';
import { deliverChanges } from '../workspace/deliver.ts';
import { type Access, createWithAccess, noteDenials } from './access.ts';
import { type Foreground, runInForeground } from './foreground.ts';

export interface Run {
  readonly provider: Provider;
  readonly workspace: Workspace;
  readonly id: string | undefined;
  readonly env: Record<string, string>;
  readonly access: Access;
  readonly keep: boolean;
  readonly command: Omit<Foreground, 'cwd' | 'env' | 'endJobs'>;
  readonly onStep: (step: 'create' | 'checkout' | 'command' | 'patch' | 'cleanUp', id?: string) => void;
  /** Gets the connections that were refused while the command ran. */
  readonly onDenials: (denials: Denial[]) => void;
  /** Resolves only once the patch is safe. */
  readonly save: (patch: AsyncIterable<Uint8Array>, finished: Finished) => Fallible<void>;
}

export interface Finished extends Exit {
  readonly id: string;
}

async function work(run: Run, sandbox: Sandbox, checkout: Checkout): Promise<Finished> {
  const denials = await noteDenials(sandbox);
  run.onStep('command', sandbox.id);
  const exit = await unwrap(runInForeground(sandbox, { ...run.command, cwd: checkout.directory, endJobs: true }));
  run.onDenials(await denials());
  const finished = { id: sandbox.id, ...exit };
  run.onStep('patch', sandbox.id);
  await unwrap(deliverChanges(checkout, (patch) => unwrap(run.save(patch, finished))));
  return finished;
}

/**
 * Runs a command in a fresh checkout and saves its patch. Once the command may have run, a failure keeps the
 * sandbox, and the error has its id in `details.kept`.
 */
export const runForPatch = (run: Run): Fallible<Finished> =>
  attempt(async () => {
    const signal = run.command.interrupt;
    run.onStep('create');
    const sandbox = await unwrap(createWithAccess(run.provider, { id: run.id, env: run.env, signal }, run.access));
    if (run.keep) await keep(sandbox);
    run.onStep('checkout');
    const checkout = await run.workspace.open({ sessionId: 'run', sandbox, signal });
    if (checkout.isErr()) {
      await sandbox.destroy();
      throw checkout.error;
    }

    const finished = await attempt(() => work(run, sandbox, checkout.value));
    if (finished.isErr()) {
      const { code, message, details } = finished.error;
      // Only a command that has not started yet is aborted.
      await (code === 'Aborted' ? sandbox.destroy() : sandbox.stop());
      if (code === 'Aborted') throw finished.error;
      throw new SandboxError(code, message, { cause: finished.error, details: { ...details, kept: sandbox.id } });
    }
    run.onStep('cleanUp');
    await unwrap(run.keep ? sandbox.close() : sandbox.destroy());
    return finished.value;
  });
