import { type Snapshot, unwrap } from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import { columns, print, printJson } from '../terminal.ts';

export async function printSnapshots(args: Arguments, snapshots: readonly Snapshot[]): Promise<number> {
  const rows = snapshots.map(({ id, kind, usedAt = '', source = '', label = '' }) => [id, kind, usedAt, source, label]);
  await unwrap(
    args.has('json') ? printJson(snapshots) : print(columns([['ID', 'KIND', 'USED', 'SOURCE', 'LABEL'], ...rows])),
  );
  return 0;
}
