import type { TerminalColours } from '../../../support/generated/types.ts';
import type { Command } from '../processes/command.ts';
import { hasQuery } from './queries.ts';
import { loadScreen } from './screen/load.ts';
import type { Screen } from './screen/program/main.ts';
import type { Size } from './script.ts';
import { WholeSequences } from './sequences.ts';
import { type Description, Terminal } from './terminal.ts';

/** A program that asks and never reads gets no more answers than this. */
const mostUnreadAnswers = 64 * 1024;
/** Where the cursor is follows from the latest output, so the emulator can do without the rest. */
const recentBytes = 256 * 1024;
/** The emulator skips output while it is this far behind. */
const mostWaitingBytes = 16 * recentBytes;

/** Types the emulator's answers into a terminal. */
export const answering =
  ({ child: { stdin } }: Command) =>
  (answer: string): void => {
    if (stdin?.writable && stdin.writableLength < mostUnreadAnswers) stdin.write(answer);
  };

/** A terminal that answers its program's queries. Few programs ask, so its emulator runs only when one does. */
export class AnsweringTerminal extends Terminal {
  override readonly answers = true;
  readonly #sequences = new WholeSequences('latin1');
  readonly #start: () => Promise<Screen>;
  #screen: Promise<Screen> | undefined;
  #undrawn = '';
  #waitingBytes = 0;

  constructor(script: Command, description: Description, timeoutMs: number | undefined, colours?: TerminalColours) {
    super(script, description, timeoutMs);
    this.#start = async () => {
      const screen = new (await loadScreen())(this.summary, answering(script));
      if (colours) screen.colours = colours;
      return screen;
    };
    script.child.stdout.on('data', (chunk: Buffer) => this.#hear(this.#sequences.add(chunk)));
  }

  override async resize(size: Size): Promise<void> {
    if (this.#screen) {
      this.#draw();
      await (await this.#screen).resize(size);
    }
    await super.resize(size);
  }

  #hear(text: string): void {
    this.#undrawn += text;
    if (hasQuery(text) && this.#waitingBytes < mostWaitingBytes) this.#draw();
    else if (this.#undrawn.length > 2 * recentBytes) this.#undrawn = this.#undrawn.slice(-recentBytes);
  }

  #draw(): void {
    const bytes = Buffer.from(this.#undrawn, 'latin1');
    this.#undrawn = '';
    this.#waitingBytes += bytes.length;
    const drawn = (): void => {
      this.#waitingBytes -= bytes.length;
    };
    this.#screen ??= this.#start();
    // Left running, the program would wait for its answer for ever.
    this.#screen.then((screen) => screen.write(bytes, drawn)).catch(() => this.abandon());
  }
}
