import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { sh, user } from './fixtures/user.ts';

const added = ({ stdout }) => stdout.split('\n').filter((line) => /^[-+](?![-+]{2} )/.test(line));

test('after apply, commit and sync, a fork and its original each hold only what is new', {
  tags: 'thorough',
}, async () => {
  const { home, repo, commit, start, sandbay } = user();
  commit({ '.gitignore': 'deps\n' });
  const work = 'echo kept >deps; echo v1 >README.md; seq 101 110 >new';
  await sandbay('run', '--id', 'loop', '--keep', '--setup', 'true', ...sh(work));
  expect((await sandbay('apply', 'loop')).code).toBe(0);
  commit({ 'package.json': '{}\n', new: readFileSync(join(repo, 'new'), 'utf8').replace('105', 'tweaked') });
  await sandbay('exec', 'loop', ...sh('echo v2 >README.md'));
  const { id } = JSON.parse((await sandbay('fork', 'lo', '--json')).stdout);

  // The fork's id is random, and may start with "lo", but never with "loo".
  const synced = await start(['sync', 'loo'], 'pipe', home).done;
  expect(synced).toMatchObject({ code: 0, stdout: expect.stringContaining('changes 3 files') });
  expect(synced.stderr).toMatch(/package.json changed.*`sandbay exec loop -- sh -c true`/);
  expect(added(await sandbay('exec', 'loop', ...sh('cat deps >&2 && git diff')))).toEqual(['-v1', '+v2']);
  expect((await sandbay('apply', 'loop')).code).toBe(0);
  expect(readFileSync(join(repo, 'README.md'), 'utf8')).toBe('v2\n');

  commit({ 'README.md': 'mine\n' });
  const clash = await sandbay('sync', id, '--json');
  expect([clash.code, JSON.parse(clash.stdout)]).toMatchObject([1, { id, conflicts: ['README.md'] }]);
});

test('a sandbox of a working tree follows it, and one without snapshots says what to do for a fork', async ({
  skip,
}) => {
  skip(...onlyIfThorough);
  const { write, sandbay } = user();
  write({ draft: 'one\n' });
  await sandbay('run', '--on', 'local', '--id', 'dirty', '--keep', '--dirty', ...sh('echo agent >>draft'));
  await sandbay('apply', 'dirty');
  write({ other: 'two\n' });
  await sandbay('exec', 'dirty', ...sh('echo more >>draft'));
  expect((await sandbay('sync', 'dirty')).code).toBe(0);
  expect(added(await sandbay('diff', 'dirty'))).toEqual(['+more']);
  expect((await sandbay('sync', 'dirty')).stdout).toBe('Sandbox dirty is up to date.\n');
  expect((await sandbay('fork', 'dirty')).stderr).toContain('--on native');
});
