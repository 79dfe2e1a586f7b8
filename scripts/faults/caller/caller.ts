import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Journal, Order } from '../journal.ts';

export interface Call {
  readonly journal: Journal;
  readonly begun: Promise<void>;
  /** Resolves when the call has returned, or its process is dead. */
  readonly over: Promise<void>;
}

/** A process that uses Sandbay as it is told to. It serves one trial after another, until it is killed. */
export class Caller {
  readonly #child = spawn(process.execPath, [fileURLToPath(new URL('caller.js', import.meta.url))]);
  #hear: (facts: Journal | undefined) => void = () => {};
  #gone = false;
  /** What it printed, if it died of anything but a kill. */
  crash: string | undefined;

  constructor() {
    let printed = '';
    this.#child.stdin.on('error', () => {});
    this.#child.stderr.on('data', (chunk) => {
      printed += chunk;
    });
    createInterface({ input: this.#child.stdout }).on('line', (line) => this.#hear(JSON.parse(line)));
    this.#child.on('close', (code, signal) => {
      this.#gone = true;
      if (!this.#child.killed) this.crash = `${signal ?? code}: ${printed.slice(-1500)}`;
      this.#hear(undefined);
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get usable(): boolean {
    return !this.#gone && !this.#child.killed;
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  call(order: Order): Call {
    const journal: Journal = {};
    const [begun, over] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    this.#hear = (facts) => {
      Object.assign(journal, facts);
      begun.resolve();
      if (facts === undefined || facts.ended !== undefined) over.resolve();
    };
    if (this.#gone) this.#hear(undefined);
    else this.#child.stdin.write(`${JSON.stringify(order)}\n`);
    return { journal, begun: begun.promise, over: over.promise };
  }
}
