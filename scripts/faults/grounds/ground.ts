import type { Sshd } from '../../../core/places/ssh/fixtures/sshd.ts';

/** What a worker's sandboxes stand on, and how the oracle sees them there without Sandbay. */
export interface Ground {
  readonly sshd?: Sshd;
  /** Where the worker can read a sandbox's files. */
  rootOf(id: string): string;
  /** Nothing, unless the sandbox is there and was made to the end. */
  recordOf(id: string): StoredRecord | undefined;
  /** What git prints in the checkout of the running sandbox. */
  git(...args: string[]): string;
  /** What is left of any sandbox. */
  holdings(): string[];
  /** Readies it for the next trial. */
  clear(isSpoiled: boolean): void;
  end?(): Promise<void>;
}

export interface StoredRecord {
  readonly prepared: boolean;
  readonly ports: number[];
  readonly envNames: string[];
  readonly secretHosts?: string[];
}
