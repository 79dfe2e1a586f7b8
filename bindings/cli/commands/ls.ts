import {
  extrasOf,
  listSandboxes,
  measureSandboxes,
  type Provider,
  type SavedWork,
  type Snapshot,
  savedPatches,
  unwrap,
} from '../../../core/command-kit.ts';
import { answer } from '../answer.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { sandboxTable } from '../sandbox-table.ts';
import { columns, progress } from '../terminal.ts';

function savedRow(work: SavedWork): string[] {
  const { name, savedAt, expiresAt = 'not until it is read', sessions } = work;
  const bytes = sessions.reduce((sum, { patchBytes }) => sum + patchBytes, 0);
  return [name, savedAt, expiresAt, `${bytes} bytes${extrasOf(work).saved.length > 0 ? ', and more with --all' : ''}`];
}

const printSaved = (args: Arguments, all: readonly SavedWork[]): Promise<void> =>
  answer(args, all, columns([['NAME', 'SAVED', 'EXPIRES', 'PATCH'], ...all.map(savedRow)]));

export function printSnapshots(args: Arguments, snapshots: readonly Snapshot[]): Promise<void> {
  const rows = snapshots.map(({ id, kind, usedAt = '', source = '', label = '' }) => [id, kind, usedAt, source, label]);
  return answer(args, snapshots, columns([['ID', 'KIND', 'USED', 'SOURCE', 'LABEL'], ...rows]));
}

async function printSandboxes(args: Arguments, provider: Provider): Promise<void> {
  const listed = await unwrap(listSandboxes(provider));
  const usages = args.has('usage') ? await measureSandboxes(provider, listed) : undefined;
  // The default place holds several kinds, and its list names the provider of each.
  const all = listed.map(({ id, ...rest }) => ({
    id,
    provider: provider.name,
    ...rest,
    ...(usages && { usage: usages.get(id) }),
  }));
  const facts = all.map(({ plan, ...rest }) => ({ ...rest, repository: plan?.repository, program: plan?.program }));
  return answer(args, facts, sandboxTable(all, Date.now(), usages !== undefined));
}

export const ls: Command = {
  name: 'ls',
  usage: '[flags]',
  summary: 'List the sandboxes, each with its repository, program, state, age and size of change.',
  flags: ['snapshots', 'saved', 'usage'],

  async run(args, provider) {
    args.refuseBoth('saved', 'snapshots');
    args.refuseBoth('usage', 'saved');
    args.refuseBoth('usage', 'snapshots');
    progress('Listing');
    if (args.has('saved')) await printSaved(args, await unwrap(savedPatches().list()));
    else if (args.has('snapshots')) await printSnapshots(args, await unwrap(provider.listSnapshots()));
    else await printSandboxes(args, provider);
    return 0;
  },
};
