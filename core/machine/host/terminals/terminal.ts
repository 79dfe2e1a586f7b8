import { execFile } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { takingTurns } from '../../../support/async/turns.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content, ReadTerminalInput, TerminalOutput, TerminalSummary } from '../../../support/generated/types.ts';
import type { Command } from '../processes/command.ts';
import { ReplayBuffer } from '../processes/replay-buffer.ts';
import { endTree } from '../processes/tree.ts';
import { noTerminals, resizeArguments, type Size, systemTool } from './script.ts';
import { Transcript } from './transcript.ts';
import { defaultYieldMs } from './yield.ts';

/** How long `script` has to pass on the last output after a hang-up. */
const farewellMs = 3000;
const wakeMs = 20;

export type Description = Pick<TerminalSummary, 'command' | 'cwd' | 'columns' | 'rows'>;

/** A command that runs under `script`. */
export class Terminal {
  readonly id: string;
  /** Whether the host answers its program's queries. */
  readonly answers: boolean = false;
  readonly transcript = new Transcript();
  readonly bytes: ReplayBuffer;
  /** Resolves with its device once it can be typed into. */
  readonly ready: Promise<string>;
  /** Resolves when its command has ended and all output is in. */
  readonly ended: Promise<void>;
  readonly #script: Command;
  readonly #waiting = new Set<() => void>();
  readonly #inTurn = takingTurns();
  #description: Description;
  #exitCode: number | undefined;
  #timedOut = false;

  constructor(
    script: Command,
    description: Description,
    timeoutMs: number | undefined,
    stdout: Readable = script.child.stdout,
  ) {
    const { stderr } = script.child;
    this.id = script.id;
    this.#script = script;
    this.#description = description;
    this.bytes = new ReplayBuffer(stdout);
    stdout.on('data', (chunk: Buffer) => this.transcript.add(chunk));
    this.ready = deviceOf(script);
    const timeOut = (): void => {
      this.#timedOut = script.running;
      if (this.#timedOut) this.abandon();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
    const drained = new Promise((resolve) => stdout.once('close', resolve));
    // Told to end, `script` says so, kills its command and exits with 0.
    let cutShort = false;
    const listen = (): unknown =>
      stderr.once('data', () => {
        cutShort = true;
      });
    this.ready.then(listen, () => {});
    this.ended = Promise.all([script.ended, drained]).then(([{ exitCode }]) => {
      clearTimeout(timer);
      this.transcript.end();
      this.#exitCode = this.#timedOut ? 124 : exitCode || (cutShort ? 128 + constants.signals.SIGTERM : 0);
      for (const wake of this.#waiting) wake();
    });
  }

  get running(): boolean {
    return this.#exitCode === undefined;
  }

  get summary(): TerminalSummary {
    return { ...this.#state, ...this.#description };
  }

  async read({
    yieldTimeMs = defaultYieldMs,
    maxOutputTokens,
    signal,
  }: Omit<ReadTerminalInput, 'id'>): Promise<TerminalOutput> {
    await this.#wait(yieldTimeMs, signal);
    checkAborted(signal);
    return { ...this.#state, ...this.transcript.take(maxOutputTokens) };
  }

  async write(content: Content, signal: AbortSignal | undefined): Promise<void> {
    if (!this.#script.running) throw this.#over('write to');
    await this.#script.write(content, signal);
  }

  /** One at a time, so that the last size asked for is the one that stays. */
  resize(size: Size): Promise<void> {
    return this.#inTurn(async () => {
      const device = await this.ready;
      // Once `script` has gone, the device's name can be another terminal's.
      if (!this.#script.running) throw this.#over('resize');
      await promisify(execFile)(systemTool('stty'), resizeArguments(device, size));
      this.#description = { ...this.#description, ...size };
    });
  }

  /** `script` is spared at first: signalled, it takes seconds and loses the exit code. */
  async terminate(): Promise<void> {
    const script = this.#script;
    const { pid } = script.child;
    await this.ready.catch(() => {});
    // `script` stops with its command, and misses an exit that comes before it has woken.
    script.child.process.kill('SIGCONT');
    await this.#wait(wakeMs);
    // An interactive shell ignores SIGTERM.
    await endTree((entry) => entry.pid !== pid && (script.owns(entry) || (script.running && entry.parent === pid)), {
      killSignal: 'SIGHUP',
    });
    await this.#wait(farewellMs);
    if (!this.running) return;
    // A reader that has stalled is holding it up.
    await script.kill({ killSignal: 'SIGKILL' });
    script.child.stdout.destroy();
    await this.ended;
  }

  /** Terminates it when there is nobody to tell of a failure. */
  abandon(): void {
    this.terminate().catch(() => {});
  }

  get #state(): Omit<TerminalOutput, 'output' | 'truncated'> {
    const outOfMemory = !this.running && !this.#timedOut && this.#script.exit?.outOfMemory;
    return {
      id: this.id,
      running: this.running,
      exitCode: this.#exitCode,
      timedOut: this.#timedOut,
      ...(outOfMemory && { outOfMemory }),
    };
  }

  #over(action: string): SandboxError {
    return new SandboxError('Closed', `Cannot ${action} the terminal: it has ended. \`readTerminal\` says how.`);
  }

  async #wait(ms: number, signal?: AbortSignal): Promise<void> {
    if (!this.running || ms === 0 || signal?.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.#waiting.add(wake);
      signal?.addEventListener('abort', wake);
    });
  }
}

function deviceOf({ child: { stderr } }: Command): Promise<string> {
  return new Promise((resolve, reject) => {
    let said = '';
    stderr.on('data', (chunk: Buffer) => {
      said = `${said}${chunk}`.slice(0, 4096);
      const [, device] = /^(\/dev\/\S+)\n/m.exec(said) ?? [];
      if (device !== undefined) resolve(device);
    });
    stderr.once('close', () =>
      reject(noTerminals(`\`script\` failed (${said.trim().split('\n')[0] || 'it gave no reason'})`)),
    );
  });
}
