import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Terminal } from './terminal.ts';

/** The running terminals of a sandbox, whoever started them. */
export class Terminals {
  readonly #running = new Set<Terminal>();
  #starting = 0;

  async add(start: () => Promise<Terminal>): Promise<Terminal> {
    if (this.#running.size + this.#starting >= limits.terminals) {
      const message = `The sandbox already has ${limits.terminals} terminals. End one with \`terminateTerminal\`.`;
      throw new SandboxError('LimitExceeded', message);
    }
    this.#starting += 1;
    try {
      const terminal = await start();
      this.#running.add(terminal);
      void terminal.ended.then(() => this.#running.delete(terminal));
      return terminal;
    } finally {
      this.#starting -= 1;
    }
  }

  async terminateAll(): Promise<void> {
    await Promise.allSettled([...this.#running].map((terminal) => terminal.terminate()));
  }
}
