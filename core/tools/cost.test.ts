import { statSync, truncateSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { launcher } from '../index.ts';
import { machine } from '../places/launcher/fixtures/machine.ts';
import { unwrap } from '../support/errors/result.ts';
import { project } from './fixtures/project.ts';

const { home, argv } = machine();
const wire = `${home}/wire`;
const sandbox = await unwrap(launcher({ argv: ['sh', '-c', '"$@" | tee -a "$0"', wire, ...argv] }).create());
afterAll(() => unwrap(sandbox.destroy()));

test.each([
  ['read_file', { path: 'f' }, 2],
  ['edit_file', { path: 'f', old_string: 'a', new_string: 'b' }, 3],
  ['write_file', { path: 'f', content: 'b' }, 2],
  ['list_files', {}, 3],
  ['grep', { pattern: 'a' }, 4],
])('the first %s takes few round trips', async (name, input, expected) => {
  // A call comes one trip after the latest that was answered before it started.
  let trips = 0;
  const counted = Object.entries(sandbox).map(([key, member]) => {
    const call = (argument) => {
      const trip = trips + 1;
      const note = () => {
        trips = Math.max(trips, trip);
      };
      // This machine's own PATH lacks ripgrep.
      const env = key === 'exec' && { env: { PATH: process.env.PATH } };
      return member({ ...argument, ...env })
        .andTee(note)
        .orTee(note);
    };
    return [key, typeof member === 'function' ? call : member];
  });
  await project(Object.fromEntries(counted), { f: 'a', 'b/c/.gitignore': 'x', 'b/c/d/e': 'a' }).use(name, input);
  expect(trips).toBe(expected);
});

test('a page of a 1 GiB file moves only that page', async () => {
  const { use, at } = project(sandbox, { f: `${'x'.repeat(99)}\n`.repeat(20_000) });
  truncateSync(at('f'), 2 ** 30);
  const before = statSync(wire).size;
  expect(await use('read_file', { path: 'f', offset: 10_000, limit: 100 })).toMatch(/^10000\tx.*offset 10100\.\]$/s);
  // The page, and the first 8 KiB, which tell text from binary.
  await expect.poll(() => statSync(wire).size - before).toBeGreaterThan(100 * 100 + 8192);
  expect(statSync(wire).size - before).toBeLessThan(20 * 1024);
});
