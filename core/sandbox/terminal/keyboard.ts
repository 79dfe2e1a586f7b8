// biome-ignore-all lint/suspicious/noControlCharactersInRegex: keys and replies are made of them.
import { sequence, WholeSequences } from '../../machine/host/terminals/sequences.ts';
import type { TerminalColours } from '../../support/generated/types.ts';

export const detachKey = 'Ctrl-\\';

/** Every terminal answers the last of these, and so shows that no other answer will come. */
export const colourQueries = '\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[c';

const special = new RegExp(`\x1c|${sequence.source}`, 'g');
const colourReply = /^\x1b\](1[01]);rgba?:([\da-f]+)\/([\da-f]+)\/([\da-f]+)/i;
const lastReply = /^\x1b\[\?[\d;]*c$/;
const kittyKey = /^\x1b\[(?:92(?::\d*){0,2}|\d+:\d*:92);(\d+)(?::[12])?(?:;[\d:]*)?u$/;
const modifiedKey = /^\x1b\[27;(\d+);92~$/;
const control = 4;
/** Caps Lock and Num Lock. */
const locks = 64 | 128;
/** After this long, what looks like the start of a sequence was a key, such as Escape. */
const escapeMs = 20;

function detaches(key: string): boolean {
  const [, modifiers] = kittyKey.exec(key) ?? modifiedKey.exec(key) ?? [];
  return key === '\x1c' || (modifiers !== undefined && ((Number(modifiers) - 1) & ~locks) === control);
}

/** Sorts what a person's terminal sends into keys for the program, the detach key, and replies to `colourQueries`. */
export class Keyboard {
  readonly #sequences = new WholeSequences('latin1');
  readonly #detached = new AbortController();
  readonly #answered = Promise.withResolvers<void>();
  readonly #colours = new Map<string, string>();
  #typed = '';
  #pasting = false;
  #timer: NodeJS.Timeout | undefined;
  #wake: (() => void) | undefined;

  /** Fires at the detach key, and when the terminal is gone. */
  readonly detached = this.#detached.signal;
  readonly answered = this.#answered.promise;

  constructor(keys: AsyncIterable<Uint8Array>) {
    const listen = async (): Promise<void> => {
      for await (const chunk of keys) {
        clearTimeout(this.#timer);
        this.#sort(this.#sequences.add(chunk));
        this.#timer = setTimeout(() => this.#sort(this.#sequences.release()), escapeMs).unref();
      }
    };
    const detach = (): void => this.#detach();
    listen().then(detach, detach);
  }

  get colours(): TerminalColours | undefined {
    const [foreground, background] = [this.#colours.get('10'), this.#colours.get('11')];
    return foreground && background ? { foreground, background } : undefined;
  }

  /** All that was typed before detaching. It is read apart from this, so a slow reader cannot hold up the detach key. */
  async *keys(): AsyncGenerator<Uint8Array> {
    while (this.#typed !== '' || !this.detached.aborted) {
      const typed = this.#typed;
      this.#typed = '';
      if (typed !== '') yield Buffer.from(typed, 'latin1');
      else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
  }

  #sort(text: string): void {
    let from = 0;
    for (const { 0: key, index } of text.matchAll(special)) {
      if (this.detached.aborted) return;
      if (key === '\x1b[200~' || key === '\x1b[201~') this.#pasting = key === '\x1b[200~';
      if (this.#pasting || !(detaches(key) || this.#takesReply(key))) continue;
      this.#typed += text.slice(from, index);
      from = index + key.length;
      if (detaches(key)) this.#detach();
    }
    if (!this.detached.aborted) this.#typed += text.slice(from);
    this.#wake?.();
  }

  #takesReply(text: string): boolean {
    const [, name, ...levels] = colourReply.exec(text) ?? [];
    if (name) this.#colours.set(name, `#${levels.map((level) => level.repeat(2).slice(0, 2)).join('')}`);
    if (lastReply.test(text)) this.#answered.resolve();
    return name !== undefined || lastReply.test(text);
  }

  #detach(): void {
    this.#detached.abort();
    this.#answered.resolve();
    this.#wake?.();
  }
}
