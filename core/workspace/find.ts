import { ResultAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Checkout, Sandbox } from '../generated/types.ts';
import { checkoutHandle } from './checkout.ts';
import { sessionsDirectory, type Worktree } from './layout.ts';
import { readRecord, whenMissing } from './record.ts';

export const listWorktrees = (sandbox: Sandbox): Fallible<Worktree[]> =>
  sandbox
    .listDirectory({ path: sessionsDirectory(sandbox) })
    .orElse(whenMissing([]))
    .map((entries) => entries.filter(({ type }) => type === 'directory'))
    .andThen((sessions) => ResultAsync.combine(sessions.map(({ name }) => readRecord(sandbox, name))))
    .map((worktrees) => worktrees.filter((worktree) => worktree !== undefined));

/** The checkouts in a sandbox, from its records alone. */
export const listCheckouts = (sandbox: Sandbox): Fallible<Checkout[]> =>
  listWorktrees(sandbox).map((worktrees) => worktrees.map((worktree) => checkoutHandle(worktree)));
