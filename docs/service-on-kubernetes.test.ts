import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { kubernetes, unwrap } from '../core/index.ts';
import { nameOf } from '../core/places/kubernetes/manifests/names.ts';
import { bench } from '../core/workspace/fixtures/repository.ts';
import { images } from '../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../scripts/fixtures/cluster/use.ts';
import { example, service } from './fixtures/service.js';

const folders = bench();
const bed = useCluster({ isPrivate: true, userNamespaces: true, standard: 'privileged' });
const options = { image: images.jail, isolate: true, reconnectGraceMs: 20_000 };
const code = example.replace('native()', `kubernetes(${JSON.stringify(options)})`).replace('native,', 'kubernetes,');
const timeout = 900_000;
const tasksAtOnce = 4;

/** The answer to a request, or nothing if it broke off. */
async function ask(url, init) {
  try {
    const response = await fetch(url, init);
    return { status: response.status, body: await response.text() };
  } catch {
    return undefined;
  }
}

/** Does as the guide tells a sender to: it repeats a request that got no answer or 503, with the other worker. */
async function send(workers, first, task, turn) {
  for (let attempt = 0; ; attempt += 1) {
    const answer = await ask(`${workers[(first + attempt) % 2].url}/${task}/${turn}`, { method: 'PUT', body: turn });
    if (answer && answer.status !== 503) return answer;
    expect(attempt, `${task}/${turn}: ${answer?.body}`).toBeLessThan(60);
    await sleep(500);
  }
}

async function hasStarted({ url }, task) {
  const response = await fetch(`${url}/${task}/held`).catch(() => undefined);
  if (!response?.ok) return false;
  const output = response.body.getReader();
  const { done } = await output.read();
  await output.cancel();
  return !done;
}

async function release(task) {
  await using sandbox = await unwrap(kubernetes(options).resume({ id: task }));
  await unwrap(sandbox.writeFile({ path: 'go', content: '' }));
}

test('two workers finish 30 tasks, though one is killed, a pod is deleted and the API server restarts', {
  tags: 'thorough',
  timeout,
}, async () => {
  const { startWorker, git } = await service(folders, { code, agent: 'noting-agent.sh' });
  const start = (env) => startWorker({ KUBECONFIG: bed.namespace.kubeconfig, ...env });
  const workers = await Promise.all([start(), start()]);

  /** Each strikes while the first worker waits for that task's agent, and finds the other tasks wherever they are. */
  const faults = {
    async 'task-6'() {
      workers[0].child.kill('SIGKILL');
      workers[0] = await start();
      await release('task-6');
    },
    'task-14': () => bed.namespace.admin('delete', 'pod', nameOf('task-14'), '--wait=false'),
    async 'task-22'() {
      await bed.cluster.restartApiServer(2000);
      await release('task-22');
    },
  };

  const acknowledged = [];
  async function work(task, index) {
    const turns = [];
    const take = async (turn, worker) => {
      const answer = await send(workers, worker, task, turn);
      turns.push(turn);
      if (task === 'task-14' && turn === 'held') return expect(answer.status, answer.body).toBe(410);
      expect(answer.status, `${task}/${turn}: ${answer.body}`).toBe(200);
      acknowledged.push({ task, turn, turns: [...turns], ...JSON.parse(answer.body) });
    };
    const strike = async () => {
      await vi.waitUntil(() => hasStarted(workers[1], task), { timeout, interval: 500 });
      await faults[task]();
    };
    await take('first', index);
    if (task in faults) await Promise.all([take('held', 0), strike()]);
    await take('last', index + 1);
  }

  const tasks = Array.from({ length: 30 }, (_, index) => `task-${index}`);
  const queue = tasks.entries();
  const lane = async () => {
    for (const [index, task] of queue) await work(task, index);
  };
  await Promise.all(Array.from({ length: tasksAtOnce }, lane));

  expect(acknowledged).toHaveLength(62);
  for (const { task, turn, turns, commit, exitCode } of acknowledged) {
    const [setUp] = git(`show agent/${task}:first`).split('\n');
    // The set-up and each turn ran once, and the volume kept what they wrote.
    expect(git(`show ${commit}:${turn}`).split('\n'), task).toEqual([setUp, ...turns]);
    expect(exitCode).toBe(0);
    expect(git(`merge-base ${commit} agent/${task}`)).toBe(commit);
  }

  const left = async () => (await bed.namespace.admin('get', 'pods,pvc', '--output=name')).split('\n').filter(Boolean);
  expect(await left()).toHaveLength(60);
  // The killed worker counts as a caller until its grace is over.
  for (let ids = tasks; ids.length > 0; ids = (await unwrap(kubernetes(options).list())).map(({ id }) => id)) {
    const { nextLine, child } = await start({ KEEP_DAYS: '0' });
    for (const _ of ids) expect(await nextLine()).toMatch(/^task-\d+: (removed|running)$/);
    child.kill();
  }
  await expect.poll(left).toEqual([]);
});
