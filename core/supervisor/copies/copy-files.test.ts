import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync, mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { holdsMany, manyEntries } from '../store/holds-many.ts';
import { removeTree } from '../store/remove-tree.ts';
import { ownFolders } from '../store/store.ts';
import { copyFiles, copyPaths } from './copy-files.ts';

const fixture = (name: string): string => join(import.meta.dirname, 'fixtures', name);

/** As the root of a user namespace, any user can read all of their own files. */
const asOwner = (cwd: string, ...argv: string[]): string =>
  execFileSync('bwrap', ['--unshare-user', '--cap-add', 'CAP_DAC_OVERRIDE', '--dev-bind', '/', '/', ...argv], {
    cwd,
    encoding: 'latin1',
  });

function scratchWith(...folders: string[]): string {
  const scratch = mkdtempSync(join(tmpdir(), 'sandbay-copy-'));
  onTestFinished(() => removeTree(scratch));
  for (const folder of folders) mkdirSync(join(scratch, folder), { recursive: true });
  return scratch;
}

/** Every fact about every entry, with each inode named for its first path. */
function factsIn(directory: string): string[] {
  const format = '%p|%y|%m|%n|%T@|%l|%i\\0';
  const firstPaths = new Map<string, string>();
  const entries = asOwner(directory, 'find', '.', '-mindepth', '1', '-printf', format).split('\0').sort();
  const sums = asOwner(directory, 'find', '.', '-type', 'f', '-exec', 'cksum', '{}', '+').split('\n').sort();
  const named = entries.map((entry) =>
    entry.replace(
      /\d+$/,
      (inode) => firstPaths.get(inode) ?? firstPaths.set(inode, entry.split('|')[0] ?? '').get(inode) ?? '',
    ),
  );
  return [...named, ...sums];
}

describe.skipIf(process.platform !== 'linux')('copies, which need a jail', () => {
  test.each([
    ['a few', 3, false],
    ['many', Math.ceil(manyEntries / 3), true],
  ])('a copy of %s files is the same as that of a plain cp -a', async (_name, count, isMany) => {
    const scratch = scratchWith('from/-store', 'from/work/modules', 'from/work/target', 'ours', 'plain');
    const [from, paths] = [join(scratch, 'from'), ['-store', 'work']];
    // With three names for each file, batches of any round size part some of them.
    for (let index = 0; index < count; index += 1) {
      writeFileSync(`${from}/-store/${index}`, `${index}`);
      for (const folder of ['modules', 'target'])
        linkSync(`${from}/-store/${index}`, `${from}/work/${folder}/${index}`);
    }
    const server = createServer().listen(join(scratch, 'socket'));
    await once(server, 'listening');
    renameSync(join(scratch, 'socket'), `${from}/work/socket`);
    server.close();
    execFileSync('sh', [fixture('odd-files.sh')], { cwd: `${from}/work` });
    expect(holdsMany(paths.map((path) => join(from, path)))).toBe(isMany);

    await copyPaths(from, paths, join(scratch, 'ours'), undefined);
    asOwner(from, 'cp', '-a', '--', ...paths, '../plain');
    const facts = factsIn(join(scratch, 'ours'));
    expect(facts.length).toBeGreaterThan(6 * count + 20);
    expect(facts).toEqual(factsIn(join(scratch, 'plain')));
  });

  test('only a slow copy mentions layered storage, and only the first', async () => {
    const scratch = scratchWith(...ownFolders.map((name) => `from/${name}`), 'a', 'b', 'c');
    const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    let [time, step] = [0, 0];
    vi.spyOn(performance, 'now').mockImplementation(() => (time += step));
    onTestFinished(() => void vi.restoreAllMocks());
    await copyFiles(join(scratch, 'from'), join(scratch, 'a'), undefined);
    expect(warning).not.toHaveBeenCalled();
    step = 60_000;
    for (const to of ['b', 'c']) await copyFiles(join(scratch, 'from'), join(scratch, to), undefined);
    expect(warning.mock.calls).toEqual([
      [expect.stringContaining("`storage: 'layered'`"), { type: 'SandbayWarning', code: 'SANDBAY_SLOW_COPY' }],
    ]);
  });
});
