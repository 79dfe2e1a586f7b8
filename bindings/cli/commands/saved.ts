import { extrasOf, type SavedWork, savedPatches, unwrap } from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import { columns, print, printJson } from '../terminal.ts';

function row(work: SavedWork): string[] {
  const { name, savedAt, expiresAt = 'not until it is read', sessions } = work;
  const bytes = sessions.reduce((sum, { patchBytes }) => sum + patchBytes, 0);
  return [name, savedAt, expiresAt, `${bytes} bytes${extrasOf(work).saved.length > 0 ? ', and more with --all' : ''}`];
}

export async function printSaved(args: Arguments): Promise<number> {
  const all = await unwrap(savedPatches().list());
  await unwrap(
    args.has('json') ? printJson(all) : print(columns([['NAME', 'SAVED', 'EXPIRES', 'PATCH'], ...all.map(row)])),
  );
  return 0;
}
