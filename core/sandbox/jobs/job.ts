import { overtimeMs } from '../../support/async/overtime.ts';
import { anySignal } from '../../support/async/signals.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../../support/errors/result.ts';
import { checkAborted } from '../../support/errors/sandbox-error.ts';
import type { Sandbox, SandboxProcess, SpawnInput } from '../../support/generated/types.ts';
import { outputOf } from './output.ts';

export type JobInput = Pick<SpawnInput, 'command' | 'cwd' | 'env' | 'timeoutMs' | 'signal'>;
export type Listener = (chunk: Uint8Array, from: 'stdout' | 'stderr') => void;

/** A command that outlives this caller where the sandbox allows. It is over once its output has closed too. */
export class Job {
  readonly started: Fallible<SandboxProcess>;
  /** Its exit code, or `Aborted` once it is released. */
  readonly ended: Fallible<number>;
  readonly #sandbox: Sandbox;
  readonly #following = new AbortController();

  constructor(sandbox: Sandbox, { signal, ...input }: JobInput, listener: Listener) {
    this.#sandbox = sandbox;
    this.started = attempt(() => checkAborted(signal)).andThen(() =>
      sandbox.spawn({ ...input, stdin: '', detached: sandbox.capabilities.detach }),
    );
    this.ended = this.started.andThen((started) => attempt(() => this.#follow(started, listener, input, signal)));
  }

  get released(): boolean {
    return this.#following.signal.aborted;
  }

  kill(): Fallible<void> {
    return attempt(async () => {
      const started = await this.started;
      if (started.isOk()) await unwrap(started.value.kill());
    });
  }

  /** Stops reading its output, and leaves it running. */
  release(): void {
    this.#following.abort();
  }

  async #follow(
    started: SandboxProcess,
    listener: Listener,
    { timeoutMs }: JobInput,
    signal: AbortSignal | undefined,
  ): Promise<number> {
    const outOfPatience = new AbortController();
    const following = anySignal(this.#following.signal, outOfPatience.signal);
    const read = async (from: 'stdout' | 'stderr'): Promise<void> => {
      for await (const chunk of outputOf(this.#sandbox, started, from, following)) listener(chunk, from);
    };
    let patience: NodeJS.Timeout | undefined;
    const kill = (): void => {
      void this.kill();
      patience ??= setTimeout(() => outOfPatience.abort(), overtimeMs);
    };
    let late = false;
    const timeOut = (): void => {
      late = true;
      kill();
    };
    // The sandbox's own timer stops when the shell exits, but a background job may still hold the output.
    const timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
    if (signal?.aborted) kill();
    signal?.addEventListener('abort', kill);
    const ended = await attempt(() => Promise.all([read('stdout'), read('stderr')])).andThen(() =>
      unlessAborted(started.wait(), following),
    );
    clearTimeout(timer);
    clearTimeout(patience);
    signal?.removeEventListener('abort', kill);
    if (ended.isErr() && !outOfPatience.signal.aborted && ended.error.code !== 'Unavailable') throw ended.error;
    if (late) return 124;
    if (signal?.aborted) return ended.unwrapOr(undefined)?.exitCode || 1;
    if (ended.isErr()) throw ended.error;
    return ended.value.exitCode;
  }
}
