import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { commandLine } from '../../core/machine/shell/quote.ts';

export const endings = ['run', 'dispose', 'rm', 'prune', 'killed', 'close'] as const;
export type Ending = (typeof endings)[number];

/** The functions of steps.sh. These seldom leave anything in git alone, so that sandboxes get removed too. */
const tame = `edit edit overwrite new new ignored ignored ignore exclude beside beside delete rename move_away add
  force_add untrack commit work work amend revert gc sparse tag branch merged stash_and_pop nested`.split(/\s+/);

const wild = `side side switch switch detach orphan delete_branch merge merge squash rebase rebase cherry_pick conflict
  conflict resolve abort stash stash stash_untracked pop pop reset reset restore clean worktree worktree
  remove_worktree enter_nested clone fetch_back push return return`.split(/\s+/);

export interface Sequence {
  readonly index: number;
  readonly ending: Ending;
  readonly steps: readonly string[];
  /** After how many steps the caller reads the patch, if it does. A `run` reads it after all. */
  readonly readAfter: number | undefined;
  /** Whether the built command ends it and gets the work back, or the functions that the command calls. */
  readonly throughCommand: boolean;
}

export function sequenceOf(seed: string, index: number): Sequence {
  let drawn = 0;
  const below = (limit: number): number =>
    createHash('sha256').update(`${seed}/${index}/${drawn++}`).digest().readUInt32BE() % limit;
  const names = below(5) < 2 ? tame : [...tame, ...wild];
  const steps = Array.from({ length: 2 + below(11) }, (_, n) => `${names[below(names.length)]} ${n} ${below(720)}`);
  const ending = endings[index % endings.length] ?? 'run';
  const reads = [undefined, below(steps.length), steps.length, steps.length];
  const chosen = reads[below(reads.length)];
  const readAfter = ending === 'run' ? steps.length : ending === 'killed' ? undefined : chosen;
  return { index, ending, steps, readAfter, throughCommand: below(20) === 0 };
}

const source = (name: string): string => commandLine(['.', join(import.meta.dirname, name)]);

/**
 * The shell scripts of a sequence: the part before the patch is read, if that is midway, and the rest. The last one
 * ends with the oracle, which writes to `oracle` in the directory `outside`.
 */
export function scriptsOf({ steps, readAfter }: Sequence, outside: string): { first?: string; last: string } {
  const script = (some: readonly string[], end: string): string =>
    [
      `outside=${commandLine([outside])}`,
      'exec >>"$outside/output" 2>&1 </dev/null',
      source('steps.sh'),
      ...some.map((step) => `step ${step}`),
      end,
    ].join('\n');
  const judge = `${source('oracle.sh')} >"$outside/oracle"`;
  if (readAfter === undefined || readAfter === steps.length) return { last: script(steps, judge) };
  return { first: script(steps.slice(0, readAfter), ':'), last: script(steps.slice(readAfter), judge) };
}

export const describeSequence = ({ index, ending, steps, readAfter }: Sequence): string =>
  `${index} (${ending}, ${readAfter === undefined ? 'unread' : `read after ${readAfter}`}): ${steps.join(', ')}`;
