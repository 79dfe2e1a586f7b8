const isContinuation = (byte: number | undefined): boolean => byte !== undefined && (byte & 0xc0) === 0x80;

/** Keeps an output whole up to a limit, and past it the first and the last half. */
export class CappedOutput {
  readonly #limit: number;
  readonly #headBytes: number;
  #bytes = Buffer.alloc(0);
  #total = 0;

  constructor(limit: number) {
    this.#limit = limit;
    this.#headBytes = Math.floor(limit / 2);
  }

  get total(): number {
    return this.#total;
  }

  get truncated(): boolean {
    return this.#total > this.#limit;
  }

  /** Past the limit, the second half of the buffer is a ring. */
  add(chunk: Buffer): void {
    const needed = Math.min(this.#total + chunk.length, this.#limit);
    if (needed > this.#bytes.length) {
      const grown = Buffer.allocUnsafe(Math.min(Math.max(needed, this.#bytes.length * 2), this.#limit));
      this.#bytes.copy(grown);
      this.#bytes = grown;
    }
    if (this.#limit > 0) {
      for (let at = 0; at < chunk.length; ) at += chunk.copy(this.#bytes, this.#position(this.#total + at), at);
    }
    this.#total += chunk.length;
  }

  /** `limit` can cut it further. */
  bytes(limit: number = this.#limit): Buffer {
    const kept = this.#bytes.subarray(0, this.#total);
    if (this.#total <= limit) return kept;
    const oldest = this.#limit === 0 ? 0 : this.#position(this.#total);
    const end = this.truncated ? Buffer.concat([kept.subarray(oldest), kept.subarray(this.#headBytes, oldest)]) : kept;
    const ring = end.subarray(end.length - Math.ceil(limit / 2));
    // Neither cut may split a character.
    const head = withoutSplitEnd(kept.subarray(0, Math.floor(limit / 2)));
    let start = 0;
    while (start < 3 && isContinuation(ring[start])) start += 1;
    const tail = ring.subarray(start);
    const note = `\n[... ${this.#total - head.length - tail.length} bytes left out ...]\n`;
    return Buffer.concat([head, Buffer.from(note), tail]);
  }

  #position(offset: number): number {
    return offset < this.#limit
      ? offset
      : this.#headBytes + ((offset - this.#headBytes) % (this.#limit - this.#headBytes));
  }
}

function withoutSplitEnd(bytes: Buffer): Buffer {
  let lead = bytes.length - 1;
  while (lead > bytes.length - 4 && isContinuation(bytes[lead])) lead -= 1;
  // A lead byte starts with as many ones as its character has bytes.
  const characterBytes = Math.clz32(~((bytes[lead] ?? 0) << 24));
  return characterBytes > bytes.length - lead ? bytes.subarray(0, lead) : bytes;
}
