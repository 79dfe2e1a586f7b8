import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { git, gitOutput } from './git.ts';

const here = { path: '/', signal: undefined };
const running = (script) => ['-c', `alias.x=!${script}`, 'x'];

test('gives what git printed without the last line’s end, also where it reads no input', async () => {
  const result = await git(here, running('echo out; echo; echo said >&2; exit 3'), new Uint8Array(2 ** 20));
  expect(result).toEqual({ exitCode: 3, stdout: 'out\n', stderr: 'said' });
});

test('tells why git did not start', async () => {
  const lacking = { ...here, env: { PATH: '/nowhere' } };
  expect(await git(lacking, ['version'])).toEqual({ code: 'ENOENT', stdout: '', stderr: '' });
  expect(await git(here, ['x'.repeat(2 ** 22)])).toMatchObject({ code: 'E2BIG' });
  await expect(buffer(gitOutput(lacking, ['version'], ''))).rejects.toThrow('git is not on PATH');
});

test('reads its input to the end, though git has gone by then', async () => {
  let whole = false;
  async function* slow() {
    yield Buffer.from('unread');
    await sleep(200);
    yield Buffer.from('more');
    whole = true;
  }
  await buffer(gitOutput(here, ['version'], slow()));
  expect(whole).toBe(true);
});

test('an input that fails does not pass for a whole one, and an abort ends git', async () => {
  async function* broken() {
    yield Buffer.from('half');
    throw new Error('broken');
  }
  await expect(buffer(gitOutput(here, ['hash-object', '--stdin'], broken()))).rejects.toThrow('broken');

  const stop = new AbortController();
  async function* endless() {
    yield Buffer.from('start');
    stop.abort();
    await new Promise(() => {});
  }
  const output = gitOutput({ ...here, signal: stop.signal }, ['hash-object', '--stdin'], endless());
  await expect(buffer(output)).rejects.toMatchObject({ code: 'Aborted' });
});
