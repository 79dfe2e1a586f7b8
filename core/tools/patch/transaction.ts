import { toSandboxError } from '../../support/errors/convert.ts';
import { type Fallible, unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';

/** One change that happens whole or not at all. No write takes a signal, since an aborted one may or may not have run. */
export interface Step {
  /** The file that it is about. */
  readonly name: string;
  apply(): Fallible<unknown>;
  undo(): Fallible<unknown>;
  /** Clears what `undo` needed. */
  finish?(): Fallible<void>;
}

async function rollBack(done: readonly Step[], cause: SandboxError): Promise<never> {
  const stuck = new Set<string>();
  for (const step of done.toReversed()) if ((await step.undo()).isErr()) stuck.add(step.name);
  const outcome =
    stuck.size > 0 || cause.code === 'ConnectionLost'
      ? `The patch could not be rolled back for certain. Check its files${stuck.size > 0 ? `, above all ${[...stuck].join(', ')}` : ''}.`
      : 'The patch was rolled back, and no file is changed.';
  throw new SandboxError(cause.code, `${cause.message} ${outcome}`, { cause: cause.cause, details: cause.details });
}

/** Applies every step, or undoes those that it applied. It gives notes on what it could not clear away. */
export async function transact(steps: readonly Step[], signal: AbortSignal): Promise<string[]> {
  const done: Step[] = [];
  try {
    for (const step of steps) {
      checkAborted(signal);
      await unwrap(step.apply());
      done.push(step);
    }
    checkAborted(signal);
  } catch (error) {
    await rollBack(done, toSandboxError(error));
  }
  const finished = await Promise.all(steps.map((step) => step.finish?.()));
  return finished.flatMap((result) => (result?.isErr() ? `[A temporary file is left. ${result.error.message}]` : []));
}
