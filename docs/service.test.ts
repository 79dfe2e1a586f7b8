import { hash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { native, ssh, unwrap } from '../core/index.ts';
import { startSshd } from '../core/places/ssh/fixtures/sshd.ts';
import { bench } from '../core/workspace/fixtures/repository.ts';
import { onlyIfThorough } from '../scripts/fixtures/thorough.ts';
import { example, service } from './fixtures/service.js';

const folders = bench();
const { directory } = folders;
const timeout = 300_000;

/** About how many steps each stage of a turn has. The test itself kills a worker that is `streaming`. */
const stages = { asked: 60, ensured: 45, streaming: 20_000, finished: 75 };

function moment(seed, index) {
  const [stage, steps] = Object.entries(stages)[(seed + index) % 4];
  return { stage, steps: 1 + (hash('sha256', `${seed} ${index}`, 'buffer').readUInt32BE() % steps) };
}

async function put({ url }, task, name) {
  const response = await fetch(`${url}/${task}/${name}`, { method: 'PUT', body: name });
  expect(response.status, await response.clone().text()).toBe(200);
  return response.json();
}

const get = async ({ url }, task, name, from) => (await fetch(`${url}/${task}/${name}?from=${from}`)).body;

/** Gives what the worker streamed before it was killed, after that many bytes. */
async function cutShort(worker, stream, bytes) {
  const chunks = [];
  const read = async () => {
    for await (const chunk of stream) {
      chunks.push(chunk);
      if (Buffer.concat(chunks).length >= bytes) worker.child.kill('SIGKILL');
    }
  };
  await expect(read()).rejects.toThrow();
  return Buffer.concat(chunks).subarray(0, bytes);
}

async function trial(seed, { code, home, store, provider }) {
  const { startWorker, review, git } = await service(folders, { code, agent: 'agent.sh', home });
  onTestFinished(async () => {
    for (const { id } of await unwrap(provider.list())) await provider.destroy({ id });
  });
  const steady = await startWorker();
  let index = 0;

  /** The doomed worker gets the turn first, and the steady one after its death, or at once if they are `rivals`. */
  async function turn(task, name, { rivals, meanwhile } = {}) {
    const { stage, steps } = moment(seed, index++);
    const doomed = await startWorker({ DOOM: `${stage} ${steps}` });
    const lost = expect(put(doomed, task, name), `${stage} ${steps}`).rejects.toThrow('fetch failed');
    const answer = (rivals ? Promise.resolve() : lost).then(() => put(steady, task, name));

    const root = join(store, task, 'workspace');
    const runs = join(root, task, 'runs');
    const started = () => existsSync(runs) && readFileSync(runs, 'utf8').includes(name);
    await Promise.race([answer, vi.waitUntil(started, { timeout })]);
    const first = stage === 'streaming' ? await cutShort(doomed, await get(doomed, task, name, 0), steps) : Buffer.of();
    const rest = new Response(await get(steady, task, name, first.length)).bytes();
    meanwhile?.();
    writeFileSync(join(root, `go-${name}`), '');

    const whole = Array.from({ length: 6000 }, (_, line) => `${name} é ${line + 1}\n`).join('');
    expect(Buffer.concat([first, await rest]).toString()).toBe(whole);
    await lost;
    expect((await doomed.child).signal).toBe('SIGKILL');
    expect(await answer).toEqual({ exitCode: 0, commit: git(`rev-parse agent/${task}`) });
  }

  await turn('a', 'first');
  review('a', 'Before');
  await turn('a', 'second');
  await turn('a', 'third', { meanwhile: () => review('a', 'During') });
  await turn('b', 'only', { rivals: true });

  const installed = git('show agent/a:first');
  const files = (task, ...names) => names.map((name) => git(`show agent/${task}:${name}`));
  const history = (task) => git(`log --reverse --format=%s HEAD..agent/${task}`).split('\n').join(', ');
  expect(files('a', 'runs', 'reviews')).toEqual(['first\nsecond\nthird', 'Before\nDuring']);
  // Later turns saw what the reviewer had pushed.
  expect(files('a', 'first', 'second', 'third')).toEqual([installed, `${installed}\nBefore`, `${installed}\nBefore`]);
  // One set-up served both tasks, unless a worker may have died while it took a task's prepared files.
  if ([0, 3].every((firstTurn) => moment(seed, firstTurn).stage !== 'ensured'))
    expect(files('b', 'only')).toEqual([installed]);
  expect(files('b', 'runs', 'reviews')).toEqual(['only', '']);
  expect(history('a')).toBe('Write first, first, Before, Write second, second, During, Write third, third');
  expect(history('b')).toBe('Write only, only');

  // Over SSH, a killed worker counts as a caller until its grace is over.
  for (let left = ['a', 'b']; left.length > 0; left = (await unwrap(provider.list())).map(({ id }) => id)) {
    const { nextLine, child } = await startWorker({ KEEP_DAYS: '0' });
    for (const id of left) expect([`${id}: removed`, `${id}: running`]).toContain(await nextLine());
    child.kill();
  }
}

const storeIn = (home) => join(home, '.local/state/sandbay/sandboxes');

function onThisMachine() {
  const home = directory();
  return { code: example, home, store: storeIn(home), provider: native({ directory: storeIn(home) }) };
}

async function overSsh() {
  const server = await startSshd({ tools: 'jail' });
  onTestFinished(() => server.stop());
  const options = { ...server.options, isolate: true, reconnectGraceMs: 5000 };
  const code = example.replace('native()', `ssh(${JSON.stringify(options)})`).replace('native,', 'ssh,');
  return { code, home: directory(), store: storeIn(server.home), provider: ssh(options) };
}

test('the guide’s worker is at most 150 lines', () => {
  expect(example.split('\n').length).toBeLessThanOrEqual(150);
});

const jailed = test.runIf(process.platform === 'linux');

jailed('each turn runs once, streams whole and is published, though its worker is killed', { timeout }, () =>
  trial(0, onThisMachine()),
);

jailed.for([1, 2, 3, 4, 5, 6, 7])('so it is at the moments of seed %i', { timeout }, (seed, { skip }) => {
  skip(...onlyIfThorough);
  return trial(seed, onThisMachine());
});

jailed.for([8, 9, 10, 11])('so it is over SSH, at the moments of seed %i', { timeout }, async (seed, { skip }) => {
  skip(...onlyIfThorough);
  await trial(seed, await overSsh());
});
