import { setTimeout as sleep } from 'node:timers/promises';
import { Modes } from '../../machine/host/terminals/modes.ts';
import { WholeSequences } from '../../machine/host/terminals/sequences.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../../support/errors/result.ts';
import type { Sandbox, TerminalColours } from '../../support/generated/types.ts';
import type { Screen, Size } from './interactive.ts';
import { colourQueries, Keyboard } from './keyboard.ts';

/** How long a terminal has to answer, and the last keys have to arrive. */
const patienceMs = 500;
const saveTitle = '\x1b[22;0t';
const restoreTitle = '\x1b[23;0t';

/** A person's terminal, lent to a detached one. */
export class Attachment {
  readonly #screen: Screen;
  readonly #keyboard: Keyboard;
  readonly #asked: Promise<unknown>;

  constructor(screen: Screen) {
    this.#screen = screen;
    this.#keyboard = new Keyboard(screen.keys);
    void this.#show(colourQueries);
    this.#asked = Promise.race([this.#keyboard.answered, sleep(patienceMs)]);
  }

  /** What a program should be told of this terminal. */
  async traits(): Promise<Size & { readonly colours: TerminalColours | undefined }> {
    await this.#asked;
    return { ...this.#screen.size(), colours: this.#keyboard.colours };
  }

  /**
   * Passes on keys and shows the screen, in a window with this `title`. It gives false if the person left or `signal`
   * fired, and true if the output ended. Whatever happens, the terminal's modes are put back.
   */
  join(sandbox: Sandbox, id: string, title: string, signal: AbortSignal): Fallible<boolean> {
    const leaving = AbortSignal.any([signal, this.#keyboard.detached]);
    // These fail only once the terminal or the connection is gone, which the output reports.
    const resize = (): void => void (leaving.aborted || sandbox.resizeTerminal({ id, ...this.#screen.size() }));
    const typing = attempt(async () => {
      for await (const content of this.#keyboard.keys()) {
        await unwrap(sandbox.writeTerminal({ id, content, yieldTimeMs: 0, maxOutputTokens: 0 }));
      }
    });
    const open = async (): Promise<ReadableStream<Uint8Array>> => {
      const traits = await this.traits();
      leaving.throwIfAborted();
      this.#screen.onResize(resize);
      return unwrap(sandbox.attachTerminal({ id, ...traits }));
    };
    return attempt(async () => {
      const shown = await unlessAborted(attempt(open), leaving).andThen((output) =>
        attempt(() => this.#mirror(output, title, leaving)),
      );
      if (!leaving.aborted && shown.isErr()) throw shown.error;
      if (!leaving.aborted) return true;
      // A late answer would be typed into the person's shell.
      await Promise.all([this.#asked, Promise.race([typing, sleep(patienceMs)])]);
      return false;
    });
  }

  async #mirror(output: ReadableStream<Uint8Array>, title: string, signal: AbortSignal): Promise<void> {
    const [sequences, modes] = [new WholeSequences(), new Modes()];
    let atMargin = true;
    const write = async (bytes: Uint8Array): Promise<void> => {
      const text = sequences.add(bytes);
      modes.follow(text);
      atMargin = text.endsWith('\r\n') || /\[\d+;1H$/.test(text.slice(-8));
      await unwrap(this.#show(text));
    };
    await this.#show(`${saveTitle}\x1b]2;${title}\x07`);
    try {
      await output.pipeTo(new WritableStream({ write }), { signal });
    } finally {
      // What a running program has drawn below the cursor would be mixed with the lines that follow.
      await this.#show(`${modes.undo()}${restoreTitle}${atMargin ? '' : '\r\n'}${signal.aborted ? '\x1b[J' : ''}`);
    }
  }

  #show(text: string): Fallible<void> {
    return this.#screen.show(Buffer.from(text));
  }
}
