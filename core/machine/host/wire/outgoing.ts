import type { Content } from '../../../support/generated/types.ts';
import { chunkReader } from '../../../support/streams/content.ts';
import { costOf, initialWindow, largestChunk } from './flow.ts';
import { FrameType } from './frames.ts';
import type { Link } from './link.ts';

/** The sending end of a stream. It reads its source only while it has credit. */
export class Outgoing {
  readonly #link: Link;
  readonly #id: number;
  #credit = initialWindow;
  #cancelled = false;
  #cancelSource: (() => void) | undefined;
  #wake: (() => void) | undefined;

  constructor(link: Link, id: number) {
    this.#link = link;
    this.#id = id;
  }

  grant(credit: number): void {
    // Waking a sender that waits for room would queue it again, once for each frame of credit.
    if (this.#credit <= 0) this.#wake?.();
    this.#credit += credit;
  }

  cancel(): void {
    this.#cancelled = true;
    this.#cancelSource?.();
    this.#wake?.();
  }

  /** Sends all of the content. Rejects when its source does. */
  async pump(content: Content): Promise<void> {
    const source = chunkReader(content);
    this.#cancelSource = source.cancel;
    for (let chunk = await source.read(); chunk !== undefined; chunk = await source.read()) {
      for (let at = 0; at < chunk.length; at += largestChunk) {
        while (!this.#cancelled && (this.#credit <= 0 || this.#link.congested)) await this.#change();
        if (this.#cancelled) return;
        const part = chunk.subarray(at, at + largestChunk);
        this.#credit -= costOf(part);
        this.#link.send(FrameType.data, this.#id, part);
      }
    }
  }

  #change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      if (this.#credit > 0) void this.#link.room().then(resolve);
    });
  }
}
