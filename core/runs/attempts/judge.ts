import type { Attempt, Verdict } from './types.ts';

/** A program that was cut short may pass with half its work, and one that did nothing would always be the smallest. */
export function verdictOf({ program, check, change }: Pick<Attempt, 'program' | 'check' | 'change'>): Verdict {
  if (program?.outcome === 'timedOut') return 'programTimedOut';
  if (program?.exitCode !== 0) return 'programFailed';
  if (!change?.files) return 'unchanged';
  if (check?.outcome === 'timedOut') return 'checkTimedOut';
  return check?.exitCode === 0 ? 'passed' : 'failed';
}

const linesOf = ({ change }: Attempt): number =>
  change ? change.insertions + change.deletions + change.binaryLines : 0;

/** The smallest change that passes. Of equals, one that left the tests alone, then the fewest files, then the first. */
export const winnerOf = (attempts: readonly Attempt[]): Attempt | undefined =>
  attempts
    .filter(({ result }) => result === 'passed')
    .toSorted(
      (one, other) =>
        linesOf(one) - linesOf(other) ||
        Math.sign(one.editedTests.length) - Math.sign(other.editedTests.length) ||
        (one.change?.files ?? 0) - (other.change?.files ?? 0),
    )[0];
