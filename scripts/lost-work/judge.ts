/** All that was seen of one sequence. */
export interface Outcome {
  /** What oracle.sh printed. */
  readonly oracle: string;
  /** Whether the caller read the patch after the last step, and then ended the sandbox in a way that may remove it. */
  readonly mayGo: boolean;
  readonly gone: boolean;
  /** The patch that `run` or `changes()` gave a caller that lived on. */
  readonly delivered: string;
  /** What `diff --all`, and the lines in the messages, print afterwards. */
  readonly retrieved: string;
  /** The commands for that which failed, and the patches that do not apply. */
  readonly failures: readonly string[];
}

export const markersOf = ({ oracle }: Outcome): string[] => [...new Set(oracle.match(/^mark-\w+-end$/gm))];

const adds = (patches: string, marker: string): boolean => new RegExp(`^[ +]?\\+ ?${marker}$`, 'm').test(patches);

/** Gives what is wrong with an outcome, if anything is. */
export function judge(outcome: Outcome): string | undefined {
  const { oracle, mayGo, gone, delivered, retrieved, failures } = outcome;
  if (!oracle.endsWith('done\n')) return 'broken: the sequence did not reach its end';
  if (failures.length > 0) return `failed: ${failures.join('; ')}`;
  const missing = markersOf(outcome).filter((marker) => !adds(retrieved, marker));
  const lost = missing.filter((marker) => !adds(delivered, marker));
  if (lost.length > 0) return `${gone ? 'lost' : 'out of reach'}: ${lost.join(', ')}`;
  if (missing.length > 0) return `not saved: ${missing.join(', ')}`;
  if (mayGo && !gone && !oracle.includes('untidy')) return 'kept for nothing';
  return undefined;
}
