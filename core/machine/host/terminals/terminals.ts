import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { DetachedTerminal } from './detached.ts';
import type { Terminal } from './terminal.ts';

/** The running terminals of a sandbox, whoever started them. */
export class Terminals {
  /** By id, those that any caller can use, running and lately finished. */
  readonly detached = new Map<string, DetachedTerminal>();
  readonly #running = new Set<Terminal>();
  #starting = 0;
  #alone: Promise<Terminal | undefined> | undefined;

  async add<Started extends Terminal>(start: () => Promise<Started>): Promise<Started> {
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

  /** Each waits to see what came of the one before it, so of several at once only one starts. */
  addAlone<Started extends Terminal>(start: () => Promise<Started>): Promise<Started> {
    const earlier = this.#alone ?? Promise.resolve(undefined);
    const added = earlier.then((other) => {
      if (!other?.running) return this.add(start);
      throw new SandboxError('AlreadyExists', `The sandbox already runs \`${other.summary.command}\`.`);
    });
    this.#alone = added.catch(() => earlier);
    return added;
  }

  share(terminal: DetachedTerminal): void {
    this.detached.set(terminal.id, terminal);
    const finished = [...this.detached.values()].filter(({ running }) => !running);
    for (const { id } of finished.slice(0, -limits.finishedTerminals)) this.detached.delete(id);
  }

  async terminateAll(): Promise<void> {
    await Promise.allSettled([...this.#running].map((terminal) => terminal.terminate()));
  }
}
