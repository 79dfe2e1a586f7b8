import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import type { TerminalColours } from '../../../../../support/generated/types.ts';
import { Modes } from '../../modes.ts';
import { withoutQueries } from '../../queries.ts';
import type { Size } from '../../script.ts';
import { WholeSequences } from '../../sequences.ts';
import { answerQueries } from './answers.ts';
import { Viewer } from './viewer.ts';

const CSI = '\x1b[';
const scrollback = 2000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: xterm.js would do such a sequence that often, and hold up the host.
const hugeCount = /\x1b\[0*[1-9]\d{3,}(?=(?:;[\d;]*)?[ILMSTZb])/g;
/** The emulator holds every cell, and the largest terminal would take a gigabyte. */
const cellsOf = ({ columns, rows }: Size): { cols: number; rows: number } => ({
  cols: Math.min(columns, 1000),
  rows: Math.min(rows, 1000),
});

/** What a program has drawn, kept by an emulator that stands in for a person's terminal. */
export class Screen {
  colours: TerminalColours = { foreground: '#ffffff', background: '#000000' };
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #sequences = new WholeSequences();
  readonly #modes = new Modes();
  #viewer: Viewer | undefined;
  #ended = false;

  /** `answer` types the replies to the program's queries. */
  constructor(size: Size, answer: (text: string) => void) {
    this.#terminal = new Terminal({
      ...cellsOf(size),
      scrollback,
      allowProposedApi: true,
      reflowCursorLine: true,
      logLevel: 'off',
      windowOptions: { getWinSizeChars: true },
    });
    this.#terminal.loadAddon(this.#serializer);
    // Without it an emoji is one cell wide, and in people's terminals two.
    this.#terminal.loadAddon(new Unicode11Addon());
    this.#terminal.unicode.activeVersion = '11';
    const facts = { colours: () => this.colours, keyboardFlags: () => this.#modes.keyboardFlags };
    answerQueries(this.#terminal, facts, answer);
  }

  /** Calls `done` once the output is on the screen. */
  write(chunk: Uint8Array, done: () => void): void {
    const text = this.#sequences.add(chunk);
    // The answer to this query depends on the modes that were set before it.
    const parts = text.includes(`${CSI}?u`) ? text.split(/(?=.\[\?u)/) : [text];
    for (const part of parts) {
      this.#terminal.write(part.replace(hugeCount, `${CSI}1000`), () => {
        this.#modes.follow(part);
        if (this.#viewer?.watching) this.#viewer.show(withoutQueries(part));
      });
    }
    this.#terminal.write('', done);
  }

  resize(size: Size): Promise<void> {
    const { cols, rows } = cellsOf(size);
    const terminal = this.#terminal;
    if (cols === terminal.cols && rows === terminal.rows) return Promise.resolve();
    // xterm.js keeps what lies past the new edge of the alternate screen, and would draw it.
    const cuts = cols < terminal.cols && terminal.buffer.active.type === 'alternate' ? terminal.rows : 0;
    const cut = Array.from({ length: cuts }, (_, row) => `${CSI}${row + 1};${cols + 1}H${CSI}K`).join('');
    return new Promise((resolve) =>
      terminal.write(cut && `\x1b7${CSI}0m${cut}\x1b8`, () => {
        terminal.resize(cols, rows);
        this.#modes.setMargins(0, 0);
        resolve();
      }),
    );
  }

  /** Gives the screen as it stands, and then each change. The stream of an earlier viewer ends. */
  view(): ReadableStream<Uint8Array> {
    this.#viewer?.end();
    this.#viewer = new Viewer(() => this.#draw());
    if (this.#ended) this.#viewer.end();
    return this.#viewer.stream;
  }

  end(): void {
    this.#ended = true;
    this.#viewer?.end();
  }

  #draw(): string {
    const { rows, cols, buffer } = this.#terminal;
    const { cursorX, cursorY, type } = buffer.active;
    const normal = this.#serializer.serialize({ excludeModes: true, excludeAltBuffer: true });
    const both = type === 'alternate' ? this.#serializer.serialize({ excludeModes: true }) : normal;
    const modes = this.#modes.redo(`${CSI}0m${both.slice(normal.length)}`);
    // No sequence puts the cursor past the last column, where drawing the text has left it.
    const cursor = cursorX < cols ? `${CSI}${cursorY + 2 - this.#modes.firstRow};${cursorX + 1}H` : '';
    // What the terminal showed before scrolls away, and is not erased.
    return `${CSI}0m\r${'\n'.repeat(rows)}${CSI}H${normal}${modes}${cursor}`;
  }
}
