/** The newest bytes of a text that keeps growing. */
export class OutputTail {
  readonly #limit: number;
  #text = '';
  #total = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(text: string): void {
    this.#total += Buffer.byteLength(text);
    this.#text += text;
    // A character has at least one byte, so this keeps enough. Trimming seldom keeps adding cheap.
    if (this.#text.length > this.#limit * 2) this.#text = this.#text.slice(-this.#limit - 1);
  }

  /** Once something is dropped, a first line says how much. */
  text(): string {
    if (this.#total <= this.#limit) return this.#text;
    const newest = Buffer.from(this.#text).subarray(-this.#limit);
    const whole = newest.subarray(newest.findIndex((byte) => (byte & 0xc0) !== 0x80));
    return `[... ${this.#total - whole.length} earlier bytes left out ...]\n${whole.toString()}`;
  }
}
