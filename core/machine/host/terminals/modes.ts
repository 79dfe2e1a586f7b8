const CSI = '\x1b[';

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of them.
const setting = /\x1b(?:\[([?<=>]?)([\d;]*)([hlru]| q|!p|(?<=>[\d;]*)m)|([=>c]))/g;

const alternateScreens = [47, 1047, 1049];
/** Each of these replaces the others. */
const mouseTracking = [9, 1000, 1002, 1003];
const mouseEncodings = [1005, 1006, 1015, 1016];
/** Wrapping, and the cursor. */
const onByDefault = [7, 25];
/** Cursor keys, reverse video, origin, reverse wrapping, focus, the wheel, pasting, and reports of the theme. */
const offByDefault = [1, 5, 6, 45, 1004, 1007, 2004, 2031, ...mouseTracking, ...mouseEncodings];
const origin = 6;
const deepestStack = 16;

/** What a program has changed in a terminal apart from its text, so that it can be done again elsewhere, or undone. */
export class Modes {
  /** By name, the sequence that made a change and the one that takes it back. */
  readonly #changes = new Map<string | number, readonly [redo: string, undo: string]>();
  /** The kitty keyboard protocol keeps a stack of flags for each screen. */
  #keyboards = { normal: [0], alternate: [0] };
  #screen: 'normal' | 'alternate' = 'normal';
  #top = 1;

  get keyboardFlags(): number {
    return this.#keyboards[this.#screen].at(-1) ?? 0;
  }

  /** The row that the cursor's position counts from. */
  get firstRow(): number {
    return this.#changes.has(origin) ? this.#top : 1;
  }

  /** `text` must hold whole sequences. */
  follow(text: string): void {
    for (const [whole, prefix, list = '', final, short] of text.matchAll(setting)) {
      const numbers = list.split(';').map(Number);
      const [first = 0, second = 0] = numbers;
      const kind = short ?? `${prefix}${final}`;
      if (kind === '?h' || kind === '?l') for (const mode of numbers) this.#switch(mode, kind === '?h');
      else if ((kind === 'h' || kind === 'l') && first === 4) this.#note('insert', kind === 'h', whole, `${CSI}4l`);
      else if (kind === '=' || kind === '>') this.#note('keypad', kind === '=', whole, '\x1b>');
      else if (kind === '>m' && first === 4) this.#note('otherKeys', second > 0, whole, `${CSI}>4m`);
      else if (kind === ' q') this.#note('cursor', first > 0, whole, `${CSI}0 q`);
      else if (kind === 'r') this.setMargins(first, second);
      else if (kind === '!p') this.#softReset();
      else if (kind === 'c') this.#reset();
      else if (final === 'u') this.#changeKeyboard(kind, first, second);
    }
  }

  setMargins(top: number, bottom: number): void {
    this.#top = top || 1;
    // Setting them moves the cursor.
    this.#note('margins', top + bottom > 0, `${CSI}${this.#top};${bottom || ''}r`, `\x1b7${CSI}r\x1b8`);
  }

  /** Sets a terminal up in the same way, around what draws the alternate screen. It may move the cursor. */
  redo(alternateScreen: string): string {
    const keyboard = ([base, ...pushed]: number[]): string =>
      (base ? `${CSI}=${base}u` : '') + pushed.map((flags) => `${CSI}>${flags}u`).join('');
    const { normal, alternate } = this.#keyboards;
    const second = this.#screen === 'alternate' ? alternateScreen + keyboard(alternate) : '';
    return keyboard(normal) + second + [...this.#changes.values()].map(([redo]) => redo).join('');
  }

  /** Puts the terminal back as it was. */
  undo(): string {
    const keyboard = ([base, ...pushed]: number[]): string =>
      (pushed.length > 0 ? `${CSI}<${pushed.length}u` : '') + (base ? `${CSI}=0u` : '');
    const { normal, alternate } = this.#keyboards;
    const changes = [...this.#changes.values()].map(([, undo]) => undo).join('');
    const second = this.#screen === 'alternate' ? `${keyboard(alternate)}${CSI}?1049l` : '';
    // A synchronized update, a link or a character set may have been begun.
    return `${CSI}?2026l\x1b]8;;\x1b\\\x1b(B\x0f${changes}${second}${keyboard(normal)}${CSI}0m`;
  }

  #note(name: string | number, changed: boolean, redo: string, undo: string): void {
    this.#changes.delete(name);
    if (changed) this.#changes.set(name, [redo, undo]);
  }

  #switch(mode: number, on: boolean): void {
    if (alternateScreens.includes(mode)) this.#screen = on ? 'alternate' : 'normal';
    if (!onByDefault.includes(mode) && !offByDefault.includes(mode)) return;
    if (mouseTracking.includes(mode) && !on) for (const other of mouseTracking) this.#changes.delete(other);
    const [redo, undo] = on ? 'hl' : 'lh';
    this.#note(mode, on !== onByDefault.includes(mode), `${CSI}?${mode}${redo}`, `${CSI}?${mode}${undo}`);
  }

  #changeKeyboard(kind: string, value: number, how: number): void {
    const stack = this.#keyboards[this.#screen];
    const flags = this.keyboardFlags;
    if (kind === '>u' && stack.push(value) > deepestStack) stack.splice(1, 1);
    if (kind === '<u') stack.length = Math.max(0, stack.length - (value || 1));
    if (stack.length === 0) stack.push(0);
    if (kind === '=u') stack[stack.length - 1] = how === 2 ? flags | value : how === 3 ? flags & ~value : value;
  }

  #softReset(): void {
    for (const name of [1, origin, 25, 'insert', 'keypad', 'margins']) this.#changes.delete(name);
  }

  #reset(): void {
    this.#changes.clear();
    this.#keyboards = { normal: [0], alternate: [0] };
    this.#screen = 'normal';
  }
}
