import { constants } from 'node:os';
import { SandboxError } from '../../errors/sandbox-error.ts';
import type { Content, Exit } from '../../generated/types.ts';
import { forEachChunk } from '../../streams/content.ts';
import { writeChunk } from '../../streams/node.ts';
import type { Child } from './launch.ts';
import { clock } from './table.ts';
import { endTree, type KillOptions, type Proof } from './tree.ts';

/** One started command, and all that descends from it. */
export class Command {
  readonly id: string;
  readonly child: Child;
  /** Resolves when its first process has ended, and after a kill when the whole tree has. */
  readonly ended: Promise<Exit>;
  exit: Exit | undefined;
  readonly #marker: string;
  #reapedAt = Number.POSITIVE_INFINITY;
  #killing: Promise<unknown> | undefined;
  #timedOut = false;

  constructor(id: string, marker: string, child: Child, timeoutMs: number | undefined) {
    this.id = id;
    this.child = child;
    this.#marker = marker;
    const timeOut = (): void => {
      this.#timedOut = true;
      this.abandon();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
    this.ended = new Promise((resolve) => {
      child.process.once('exit', async (code, signal) => {
        this.#reapedAt = clock();
        clearTimeout(timer);
        child.stdin?.destroy();
        await this.#killing;
        this.exit = this.#describe(code, signal);
        resolve(this.exit);
      });
    });
  }

  /** Until the first process is reaped its pid cannot be reused, so a session of that number was this one. */
  readonly owns: Proof = (entry) =>
    (entry.session === this.child.pid && entry.startedAt <= this.#reapedAt) ||
    entry.variable(this.#marker) === this.id ||
    this.#writesToOutput(entry.outputs);

  kill(options?: KillOptions): Promise<boolean> {
    const killing = endTree(this.owns, options);
    this.#killing = killing.catch(() => {});
    return killing;
  }

  /** Kills it when there is nobody to tell of a failure. */
  abandon(): void {
    this.kill().catch(() => {});
  }

  async write(content: Content, signal?: AbortSignal): Promise<void> {
    const { stdin } = this.child;
    if (!stdin?.writable) throw new SandboxError('Closed', 'Cannot write: the process’s standard input is closed.');
    const closed = new AbortController();
    const close = (): void => closed.abort(new SandboxError('Closed', 'Cannot write: the process stopped reading.'));
    stdin.once('close', close);
    signal?.addEventListener('abort', close);
    try {
      await forEachChunk(content, (chunk) => writeChunk(stdin, chunk).catch(close), closed.signal);
    } finally {
      stdin.off('close', close);
    }
  }

  /** Gives it all of its input. It may stop reading early, but must not take a broken source for a whole one. */
  async feed(content: Content): Promise<SandboxError | undefined> {
    try {
      await this.write(content);
      this.child.stdin?.end();
    } catch (error) {
      if (this.child.stdin?.writable && SandboxError.isInstance(error) && error.code !== 'Closed') {
        this.abandon();
        return error;
      }
    }
    return undefined;
  }

  #writesToOutput(outputsOf: () => string[]): boolean {
    const open = this.child.openOutputs();
    return open.length > 0 && outputsOf().some((path) => open.includes(path));
  }

  #describe(code: number | null, signal: NodeJS.Signals | null): Exit {
    if (this.#timedOut) return { outcome: 'timedOut', exitCode: 124, signal: signal ?? undefined };
    if (code !== null) return { outcome: 'exited', exitCode: code };
    return {
      outcome: 'signaled',
      exitCode: 128 + (signal ? constants.signals[signal] : 0),
      signal: signal ?? undefined,
    };
  }
}
