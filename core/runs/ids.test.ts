import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import { beforeEach, expect, test, vi } from 'vitest';
import { unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { withNewId } from './ids.ts';
import { withId } from './prefixes.ts';

beforeEach(() => {
  const state = mkdtempSync(join(tmpdir(), 'sandbay-ids-'));
  mkdirSync(join(state, 'sandbay/saved/old.17-ab'), { recursive: true });
  vi.stubEnv('XDG_STATE_HOME', state);
  return () => {
    vi.unstubAllEnvs();
    rmSync(state, { recursive: true });
  };
});

const missing = new SandboxError('NotFound', 'none');
const holding = (...ids) => ({
  list: vi.fn(() => okAsync(ids.map((id) => ({ id })))),
  resume: ({ id }) => (ids.includes(id) ? okAsync(id) : errAsync(missing)),
});
const open = (id, provider) => unwrap(provider.resume({ id }));

test('an exact id wins with no listing, a unique prefix serves, and an ambiguous one names the candidates', async () => {
  const provider = holding('box', 'box2', 'brisk-otter');
  expect(await withId(provider, 'sandbox', 'box', open)).toBe('box');
  expect(provider.list).not.toHaveBeenCalled();
  expect(await withId(provider, 'sandbox', 'br', open)).toBe('brisk-otter');
  await expect(withId(provider, 'sandbox', 'bo', open)).rejects.toThrow('several ids: box, box2.');
  await expect(withId(holding('box'), 'sandbox', '', open)).rejects.toBe(missing);
});

test('a sandbox that has gone does not pass its id on to a longer one', async () => {
  await expect(withId(holding('older'), 'sandbox', 'old', open)).rejects.toBe(missing);
  await expect(withId(holding('box2'), 'sandbox', 'bo', open, ['box1'])).rejects.toThrow('several ids');
  const act = vi.fn((id, provider) => open(id, provider).then(() => Promise.reject(missing)));
  await expect(withId({ ...holding('box2'), resume: () => okAsync() }, 'sandbox', 'box', act)).rejects.toBe(missing);
  expect(act).toHaveBeenCalledOnce();
});

test('a new id that clashes is drawn again, and a given one is not', async () => {
  const taken = new SandboxError('AlreadyExists', 'taken');
  const make = vi.fn((id) => (/\d/.test(id) ? okAsync(id) : errAsync(taken)));
  expect(await unwrap(withNewId(undefined, make))).toMatch(/^[a-z]+-[a-z]+-\d+$/);
  expect(make).toHaveBeenCalledTimes(5);
  expect(await withNewId('mine', make)).toMatchObject({ error: taken });
});
