import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claimsOn } from './claims.ts';

/** Frozen: the first release wrote this. */
const released = `{
  "format": 1,
  "id": "a",
  "workspace": "ann/dev",
  "workspaceId": "0b1c",
  "owned": true,
  "created": true,
  "createdAt": "2026-01-02T03:04:05.006Z"
}
`;

test('a released Coder claim is read, and is written in the same place and form', async () => {
  const [state, before] = [mkdtempSync(join(tmpdir(), 'sandbay-claims-')), process.env.XDG_STATE_HOME];
  vi.stubEnv('XDG_STATE_HOME', state);
  onTestFinished(() => {
    vi.stubEnv('XDG_STATE_HOME', before);
    rmSync(state, { recursive: true });
  });
  const file = join(state, 'sandbay/coder/0b1c/a.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, released);
  const claims = claimsOn('coder', 'ann/dev', '0b1c');
  expect(await claims.all()).toEqual([JSON.parse(released)]);
  await claims.remove('a');
  expect(await claims.read('a')).toBeUndefined();
  await claims.write({ id: 'a', owned: true, created: true, createdAt: '2026-01-02T03:04:05.006Z' });
  expect(readFileSync(file, 'utf8')).toBe(released);
});
