import { sequence, WholeSequences } from '../../machine/host/terminals/sequences.ts';

const token = new RegExp(`${sequence.source}|\\p{Cc}|\\P{Cc}{1,4096}`, 'gu');
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of them.
const controlSequence = /^\x1b\[([\d;:]*)([A-Za-z])$/;
/** How far a program can go back to rewrite what it printed. */
const openLines = 200;
const longestLine = 65_536;
/** How far the cursor can be moved to the right. */
const widest = 1000;
const longestPen = 128;

interface Line {
  readonly cells: string[];
  /** For each cell, the sequences that colour it. */
  readonly pens: string[];
}

const emptyLine = (): Line => ({ cells: [], pens: [] });

function textOf({ cells, pens }: Line, from: number): string {
  let [text, pen] = ['', ''];
  for (let at = from; at < cells.length; at++) {
    const [cell, next] = [cells[at] ?? ' ', pens[at] ?? ''];
    text += next === pen ? cell : `${pen && '\x1b[0m'}${next}${cell}`;
    pen = next;
  }
  return `${text}${pen && '\x1b[0m'}`;
}

/**
 * Turns what a terminal was sent into lines to read. A line that was rewritten appears as it was left. No control
 * code remains but tabs, and colours if they are asked for.
 */
export class Lines {
  readonly #sequences = new WholeSequences();
  readonly #coloured: boolean;
  #lines = [emptyLine()];
  #row = 0;
  #column = 0;
  #pen = '';
  /** The row of the screen that the cursor was last sent to. */
  #screenRow = 0;
  /** What has been given of the first line. */
  #given: readonly (string | undefined)[] = [];

  constructor(coloured: boolean) {
    this.#coloured = coloured;
  }

  /** Gives the lines that can no longer change. */
  add(chunk: Uint8Array): string {
    for (const [text] of this.#sequences.add(chunk).matchAll(token)) {
      const [, list, final] = (text[0] === '\x1b' && controlSequence.exec(text)) || [];
      if (list !== undefined && final) this.#control(list, final);
      else if (text === '\n') this.#moveTo(this.#row + 1, this.#column);
      else if (text === '\r') this.#column = 0;
      else if (text === '\b') this.#column = Math.max(0, this.#column - 1);
      else if (text === '\t' || !/^\p{Cc}/u.test(text)) this.#print(text);
    }
    return this.#take(this.#row - openLines);
  }

  /** Gives the lines above the cursor, without waiting to see whether they change, and perhaps the cursor's own. */
  flush(alsoUnfinished: boolean): string {
    const finished = this.#take(this.#row);
    if (!alsoUnfinished) return finished;
    const rest = this.#restOf(this.#line);
    this.#given = [...this.#line.cells];
    return finished + rest;
  }

  end(): string {
    return this.#take(Math.max(this.#row, this.#lines.findLastIndex(({ cells }) => cells.length > 0) + 1));
  }

  #take(count: number): string {
    const taken = this.#lines.splice(0, Math.max(0, count));
    this.#row = Math.max(0, this.#row - taken.length);
    return taken.map((line) => `${this.#restOf(line)}\n`).join('');
  }

  /** A line that was given in part and then rewritten is given again, below. */
  #restOf(line: Line): string {
    const given = this.#given;
    if (given.length > 0) this.#given = [];
    return given.every((cell, at) => cell === line.cells[at]) ? textOf(line, given.length) : `\n${textOf(line, 0)}`;
  }

  get #line(): Line {
    return this.#lines[this.#row] ?? emptyLine();
  }

  #print(text: string): void {
    if (this.#column >= longestLine) this.#moveTo(this.#row + 1, 0);
    const { cells, pens } = this.#line;
    for (const cell of text) {
      if (this.#coloured) pens[this.#column] = this.#pen;
      cells[this.#column++] = cell;
    }
  }

  #moveTo(row: number, column: number): void {
    // The blank rows that a jump passes over say nothing.
    this.#row = Math.max(0, Math.min(row, this.#lines.length));
    this.#column = Math.max(0, Math.min(column, widest));
    if (this.#row === this.#lines.length) this.#lines.push(emptyLine());
  }

  #control(list: string, final: string): void {
    const [first = 0, second = 0] = list.split(';').map((number) => Number(number) || 0);
    const [count, row, column] = [first || 1, this.#row, this.#column];
    if (final === 'm') this.#pen = /^0*$/.test(list) ? '' : this.#penWith(`\x1b[${list}m`);
    else if (final === 'A' || final === 'F') this.#moveTo(row - count, final === 'A' ? column : 0);
    else if (final === 'B' || final === 'E') this.#moveTo(row + count, final === 'B' ? column : 0);
    else if (final === 'C' || final === 'D') this.#moveTo(row, column + (final === 'C' ? count : -count));
    else if (final === 'G') this.#moveTo(row, count - 1);
    else if (final === 'K' || (final === 'J' && first === 0)) this.#erase(first, final === 'J');
    else if (final === 'H' || final === 'f' || final === 'd') this.#jump(count, final === 'd' ? column : second - 1);
  }

  #penWith(colour: string): string {
    const pen = (this.#pen + colour).slice(-longestPen);
    return pen.slice(pen.includes('\x1b') ? pen.indexOf('\x1b') : pen.length);
  }

  #erase(how: number, alsoBelow: boolean): void {
    const { cells } = this.#line;
    if (how === 1) cells.fill(' ', 0, this.#column + 1);
    else cells.length = Math.min(cells.length, how === 0 ? this.#column : 0);
    if (alsoBelow) this.#lines.length = this.#row + 1;
  }

  /** The log does not say how large the screen was, so what is drawn on another row begins a new line. */
  #jump(screenRow: number, column: number): void {
    const stays = screenRow === this.#screenRow && column >= this.#column;
    this.#screenRow = screenRow;
    const last = this.#lines.length - 1;
    this.#moveTo(stays ? this.#row : this.#lines[last]?.cells.length ? last + 1 : last, column);
  }
}
