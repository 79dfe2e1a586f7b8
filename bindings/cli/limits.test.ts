import { expect, test } from 'vitest';
import { merge } from '../../core/runs/plan/entries.ts';
import { parsePlan } from '../../core/runs/plan/parse.ts';
import { readLimits } from '../../core/runs/plan/values.ts';
import { user } from './fixtures/user.ts';

const flag = (text) => ({ key: 'limits', text, label: '--limit', base: '/' });

test('a flag replaces one of the file’s limits', () => {
  const filed = parsePlan('{"limits": {"memoryMb": 512, "cpus": 0.5}}', '/');
  expect(readLimits(merge(filed, [flag('memorymb = 1024')]))).toEqual({ memoryMb: 1024, cpus: 0.5 });
  expect(() => parsePlan('{"limits": {\n"cpus": 0}}', '/')).toThrow(/line 2: .*from 0.01/);
});

test.each([
  ['memoryMb=0', 'from 16'],
  ['cpus=-1', 'from 0.01'],
  ['processes=8.5', 'an integer'],
  ['memory=2g', 'as in memoryMb=2048'],
])('--limit %s is refused', (text, said) => {
  expect(() => readLimits([flag(text)])).toThrow(said);
});

test('a limit that cannot be enforced runs nothing, and `ls --usage` measures what is kept', async () => {
  const { sandbay } = user();
  const refused = await sandbay('run', '--limit', 'cpus=1', '--cgroup', '/no/such/group', '--keep', '--', 'true');
  expect(refused.stderr).toMatch(/--limit is not usable. Cannot enforce limits.*\/no\/such\/group is not a group/);
  await sandbay('run', '--on', 'local', '--keep', '--id', 'kept', '--', 'true');
  const { stdout } = await sandbay('ls', '--usage');
  expect(stdout).toMatch(/^ID .* MEMORY +CPU +DISK\nkept .* \d+ MiB +[\d.]+s +[1-9]\d* MiB\n$/);
});
