// biome-ignore-all lint/suspicious/noControlCharactersInRegex: escape sequences are made of them.
import { StringDecoder } from 'node:string_decoder';

/** A control sequence, a string such as a title, or a short escape. */
export const sequence = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^X][^\x07\x18\x1a\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

const begun = /\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x18\x1a\x1b]*\x1b?|[ -/]*)$/;
const longestHeld = 2 ** 20;

/** Cuts a terminal's bytes into texts that end neither inside a character nor inside an escape sequence. */
export class WholeSequences {
  readonly #decoder: StringDecoder;
  #held = '';

  constructor(encoding: BufferEncoding = 'utf8') {
    this.#decoder = new StringDecoder(encoding);
  }

  add(chunk: Uint8Array): string {
    const text = this.#held + this.#decoder.write(chunk);
    const at = text.search(begun);
    this.#held = at >= 0 && text.length - at <= longestHeld ? text.slice(at) : '';
    return text.slice(0, text.length - this.#held.length);
  }

  /** Gives up waiting for the rest of a sequence. */
  release(): string {
    const held = this.#held;
    this.#held = '';
    return held;
  }
}
