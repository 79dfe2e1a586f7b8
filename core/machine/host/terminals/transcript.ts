import { StringDecoder } from 'node:string_decoder';
import { limits } from '../../../../spec/limits.ts';
import type { TerminalOutput } from '../../../support/generated/types.ts';
import { CappedOutput } from '../../../support/streams/capped-output.ts';
import { OutputTail } from '../../../support/streams/output-tail.ts';

const bytesPerToken = 4;
const defaultTokens = 10_000;
const emptyOutput = (): CappedOutput => new CappedOutput(limits.terminalTokens * bytesPerToken);

/** A terminal's output as text: the part that is unread, and the end of it all. */
export class Transcript {
  readonly #decoder = new StringDecoder();
  readonly #tail = new OutputTail(limits.terminalSnapshotBytes);
  #unread = emptyOutput();

  add(chunk: Buffer): void {
    this.#keep(this.#decoder.write(chunk));
  }

  end(): void {
    this.#keep(this.#decoder.end());
  }

  latest(): string {
    return this.#tail.text();
  }

  take(maxTokens = defaultTokens): Pick<TerminalOutput, 'output' | 'truncated'> {
    const unread = this.#unread;
    const limit = maxTokens * bytesPerToken;
    this.#unread = emptyOutput();
    return { output: unread.bytes(limit).toString(), truncated: unread.total > limit };
  }

  #keep(text: string): void {
    this.#tail.add(text);
    this.#unread.add(Buffer.from(text));
  }
}
