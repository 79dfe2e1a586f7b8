import { constants } from 'node:os';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content, Exit } from '../../../support/generated/types.ts';
import { forEachChunk } from '../../../support/streams/content.ts';
import { writeChunk } from '../../../support/streams/node.ts';
import type { Child } from './launch.ts';
import { signalName } from './signals.ts';
import { clock, isOlder, lacksDescriptors } from './table.ts';
import { endTree, type KillOptions, type Proof } from './tree.ts';
import { fatalSignal } from './wait-status.ts';

/** One started command, and all that descends from it. */
export class Command {
  readonly id: string;
  readonly child: Child;
  /** Resolves when its first process has ended, and after a kill when the whole tree has. */
  readonly ended: Promise<Exit>;
  exit: Exit | undefined;
  /** Why it was killed, if the source of its input failed. */
  brokenInput: SandboxError | undefined;
  readonly #marker: string;
  #reapedAt = Number.POSITIVE_INFINITY;
  #killing: Promise<unknown> | undefined;
  #timedOut = false;

  constructor(
    id: string,
    marker: string,
    child: Child,
    timeoutMs: number | undefined,
    lackedMemory?: (exit: Exit) => boolean,
  ) {
    this.id = id;
    this.child = child;
    this.#marker = marker;
    const timeOut = (): void => {
      this.#timedOut = true;
      this.abandon();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
    this.ended = new Promise((resolve) => {
      child.process.once('exit', async (code, name) => {
        const signal = name ? constants.signals[name] : code === 0 ? fatalSignal(child.pid) : 0;
        this.#reapedAt = clock();
        clearTimeout(timer);
        child.stdin?.destroy();
        const outOfMemory = !this.#killing && lackedMemory?.(this.#describe(code, signal));
        await this.#killing;
        this.exit = { ...this.#describe(code, signal), ...(outOfMemory && { outOfMemory }) };
        resolve(this.exit);
      });
    });
  }

  /** Until the first process is reaped its pid cannot be reused, so a session of that number was this one. */
  readonly owns: Proof = (entry) =>
    (entry.session === this.child.pid && entry.startedAt <= this.#reapedAt) ||
    (!isOlder(entry) && (entry.variable(this.#marker) === this.id || this.#writesToOutput(entry.outputs)));

  /** Whether its first process is still there. */
  get running(): boolean {
    return this.#reapedAt === Number.POSITIVE_INFINITY;
  }

  /** Resolves once it has ended, and nothing that it started can write to its output. */
  async silence(): Promise<void> {
    await this.ended;
    for (const output of [this.child.stdout, this.child.stderr]) {
      if (!output.closed) await new Promise((resolve) => output.once('close', resolve));
    }
  }

  kill(options?: KillOptions): Promise<boolean> {
    const killing = endTree(this.owns, options, () => !this.running);
    this.#killing = killing.catch(() => {});
    return killing;
  }

  /** Kills it when there is nobody to tell of a failure. */
  abandon(): void {
    this.kill().catch((error) => lacksDescriptors(error) && setTimeout(() => this.abandon(), 100));
  }

  async write(content: Content, signal?: AbortSignal): Promise<void> {
    if (await this.#pour(content, signal)) return;
    throw new SandboxError('Closed', 'Cannot write: the process’s standard input is closed.');
  }

  /** Gives it all of its input. It may stop reading early, but must not take a broken source for a whole one. */
  async feed(content: Content): Promise<void> {
    try {
      if (await this.#pour(content)) this.child.stdin?.end();
    } catch (error) {
      const { code, message, details } = toSandboxError(error);
      // Whoever hears of this has a connection, and must not take it for lost.
      const told = code === 'ConnectionLost' ? 'Failed' : code;
      this.brokenInput = new SandboxError(told, `The command was killed, as its \`stdin\` failed. ${message}`, {
        details,
      });
      this.abandon();
    }
  }

  /** Gives false when the process stops reading, and throws when the source fails. */
  async #pour(content: Content, signal?: AbortSignal): Promise<boolean> {
    const { stdin } = this.child;
    const closed = new AbortController();
    const close = (): void => closed.abort();
    if (!stdin?.writable) close();
    stdin?.once('close', close);
    signal?.addEventListener('abort', close);
    try {
      await forEachChunk(content, async (chunk) => stdin && writeChunk(stdin, chunk).catch(close), closed.signal);
      return true;
    } catch (error) {
      if (closed.signal.aborted) return false;
      throw error;
    } finally {
      stdin?.off('close', close);
    }
  }

  #writesToOutput(outputsOf: () => string[]): boolean {
    const open = this.child.openOutputs();
    return open.length > 0 && outputsOf().some((path) => open.includes(path));
  }

  #describe(code: number | null, signalNumber: number): Exit {
    const signal = signalNumber === 0 ? undefined : signalName(signalNumber);
    if (this.#timedOut) return { outcome: 'timedOut', exitCode: 124, signal };
    if (signal === undefined && code !== null) return { outcome: 'exited', exitCode: code };
    return { outcome: 'signaled', exitCode: 128 + signalNumber, signal };
  }
}
