import { unwrap } from '../../../core/errors/result.ts';
import type { Provider, Snapshot } from '../../../core/index.ts';
import type { Arguments } from '../arguments.ts';
import { usageError } from '../flags.ts';
import { columns, print, printJson } from '../terminal.ts';

const dayMs = 86_400_000;

export async function printSnapshots(args: Arguments, snapshots: readonly Snapshot[]): Promise<number> {
  const rows = snapshots.map(({ id, kind, usedAt = '', source = '', label = '' }) => [id, kind, usedAt, source, label]);
  await unwrap(
    args.has('json') ? printJson(snapshots) : print(columns([['ID', 'KIND', 'USED', 'SOURCE', 'LABEL'], ...rows])),
  );
  return 0;
}

export async function pruneSnapshots(args: Arguments, provider: Provider): Promise<number> {
  const days = args.value('unused') ?? '';
  if (!args.has('snapshots') || args.operands.length > 0) {
    throw usageError('--unused goes with --snapshots, and with no id. Write `sandbay rm --snapshots --unused 7`.');
  }
  if (!/^\d{1,5}(\.\d+)?$/.test(days)) throw usageError(`--unused must be a number of days, but got "${days}".`);
  return printSnapshots(args, await unwrap(provider.pruneSnapshots({ unusedForMs: Math.round(Number(days) * dayMs) })));
}
