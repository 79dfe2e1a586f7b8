// Runs in the guest. It takes `full`, `brief` or `remote`, and the delegated group, without which systemd is used.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as Sandbay from '../../core/index.ts';

const entry = '/package/dist/index.js';
const { codingTools, launcher, native, unwrap }: typeof Sandbay = await import(entry);
const [, , depth, cgroup] = process.argv;
const provider = depth === 'remote' ? launcher({ argv: ['env'], isolate: true, cgroup }) : native({ cgroup });
const limits = { memoryMb: 48, cpus: 0.5, processes: 24 };

/** `tail` keeps a whole line in memory, and this one is 200 MiB long. */
const hog = 'head -c 209715200 /dev/zero | tail -n 1 >/dev/null';
const burst = 'i=0; while [ $i -lt 100 ]; do sleep 9999 >/dev/null 2>&1 & i=$((i + 1)); echo $i; done';

const sh = (sandbox: Sandbay.Sandbox, script: string): Promise<Sandbay.ExecResult> =>
  unwrap(sandbox.exec({ argv: ['sh', '-c', script] }));

/** A group can go while it is looked at. */
const groups = (): string[] =>
  spawnSync('find', ['/sys/fs/cgroup', '-type', 'd', '-name', 'sandbay-*', '!', '-name', '*.scope'], {
    encoding: 'utf8',
  })
    .stdout.split('\n')
    .filter(Boolean);

const pidsIn = (group: string): number[] =>
  readFileSync(join(group, 'cgroup.procs'), 'utf8').split('\n').filter(Boolean).map(Number);

async function untilNoGroups(): Promise<void> {
  for (let tries = 0; tries < 100 && groups().length > 0; tries += 1) await sleep(200);
  assert.deepEqual(groups(), []);
}

async function step(name: string, work: () => Promise<unknown>): Promise<void> {
  try {
    console.log(`ok: ${name}`, (await work()) ?? '');
  } catch (error) {
    process.exitCode = 1;
    console.log(`FAILED: ${name}`, error);
  }
}

console.log(`uid ${process.getuid?.()}, ${provider.name}, ${cgroup ?? 'systemd'}`);
let sandbox = await unwrap(provider.create({ limits }));
const { id } = sandbox;
const [group = ''] = groups();
const neighbour = depth === 'full' ? await unwrap(provider.create({ limits: { memoryMb: 48 } })) : undefined;

async function othersAnswer(): Promise<void> {
  await unwrap(sandbox.writeFile({ path: 'note', content: 'here' }));
  assert.equal((await sh(sandbox, 'read -r word <note; echo "$word"')).stdout, 'here\n');
  if (neighbour) assert.equal((await sh(neighbour, 'echo fine | cat')).stdout, 'fine\n');
}

await step('a program that takes too much memory is killed, with swap on, and others answer meanwhile', async () => {
  const [result] = await Promise.all([sh(sandbox, hog), othersAnswer()]);
  assert.deepEqual([result.exitCode, result.outOfMemory], [137, true], result.stderr);
  assert.equal((await sh(sandbox, 'exit 1')).outOfMemory, undefined);
});

await step('`cpus` throttles, and usage counts the time', async () => {
  const [before, began] = [await unwrap(sandbox.usage()), performance.now()];
  await sh(sandbox, "timeout 4 sh -c 'while :; do :; done'");
  const [ms, after] = [performance.now() - began, await unwrap(sandbox.usage())];
  const share = ((after.cpuMs ?? 0) - (before.cpuMs ?? 0)) / ms;
  assert.ok(share > 0.3 && share < 0.6, `It took ${share} of a core.`);
  assert.ok(after.memoryBytes && after.diskBytes);
  return `${share.toFixed(2)} of a core, ${JSON.stringify(after)}`;
});

if (depth === 'full') {
  await step('a command is inside from its start, with its own variables and no descriptor of the group', async () => {
    const env = { 'odd.name': 'a b', IFS: 'x', LD_BIND_NOW: '1' };
    const { stdout } = await unwrap(sandbox.exec({ argv: ['env'], env, inheritEnv: false }));
    const given = stdout.split('\n').filter((line) => line && !line.startsWith('SANDBAY_'));
    assert.deepEqual(given.sort(), ['IFS=x', 'LD_BIND_NOW=1', 'odd.name=a b']);
    assert.match((await unwrap(sandbox.exec({ argv: ['cat', '/proc/self/cgroup'] }))).stdout, /limited\/commands$/m);
    assert.doesNotMatch((await sh(sandbox, 'ls -l /proc/$$/fd; :')).stdout, /cgroup/);
    assert.equal((await sandbox.exec({ argv: ['no-such-program'] })).isErr(), true);
  });

  await step('a process, a detached one and a terminal say that memory killed them', async () => {
    for (const detached of [false, true]) {
      const started = await unwrap(sandbox.spawn({ argv: ['sh', '-c', hog], detached }));
      assert.equal((await unwrap(started.wait())).outOfMemory, true);
    }
    assert.equal((await unwrap(sandbox.listProcesses()))[0]?.exit?.outOfMemory, true);
    let terminal = await unwrap(sandbox.startTerminal({ argv: ['sh', '-c', hog] }));
    while (terminal.running) terminal = await unwrap(sandbox.readTerminal({ id: terminal.id }));
    assert.equal(terminal.outOfMemory, true, terminal.output);
  });

  await step('the tools and the command say so in words', async () => {
    const bash = codingTools({ sandbox }).find(({ name }) => name === 'bash');
    assert.ok(bash);
    const words = /A process was killed at the sandbox’s memory limit/;
    assert.match(await unwrap(bash.execute({ command: hog })), words);
    assert.doesNotMatch(await unwrap(bash.execute({ command: 'exit 137' })), words);
    const command = ['/package/dist/cli.js', 'exec', id, '--', 'sh', '-c', hog];
    const { status, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
    assert.match(stderr, words);
    assert.equal(status, 137);
  });

  await step('a command that mounts its own group finds no limit to raise, and can make no group', async () => {
    const look = 'mount -t cgroup2 none /tmp && echo mounted; ls /tmp | grep "\\.max$"; mkdir /tmp/more && echo made';
    const { stdout, stderr } = await unwrap(
      sandbox.exec({ argv: ['unshare', '-UCm', '--keep-caps', 'sh', '-c', look] }),
    );
    assert.equal(stdout, 'mounted\n', stderr);
    assert.equal(readFileSync(join(group, 'memory.max'), 'utf8'), `${(48 + 512) * 2 ** 20}\n`);
  });
}

await step('a burst of forks is contained, and others answer while the table is full', async () => {
  const started = Number((await sh(sandbox, burst)).stdout.trim().split('\n').at(-1));
  assert.equal(started, limits.processes - 1);
  const last = await unwrap(sandbox.spawn({ argv: ['sleep', '9999'] }));
  await othersAnswer();
  await unwrap(last.kill());
  return `${started} of 100 started`;
});

await step('a stop removes the group', async () => {
  await unwrap(neighbour?.destroy() ?? sandbox.stop());
  await unwrap(sandbox.stop());
  assert.deepEqual(
    groups().map((path) => basename(path)),
    [],
  );
});

if (depth === 'full') {
  await step('the limits hold after a resume by a provider that names no group, and in a fork', async () => {
    sandbox = await unwrap(native().resume({ id }));
    const fork = await unwrap(sandbox.fork());
    for (const one of [sandbox, fork]) assert.equal((await sh(one, hog)).outOfMemory, true);
    await unwrap(fork.destroy());
  });

  await step('a jail that is killed leaves no group', async () => {
    const [current = ''] = groups();
    // The oldest is the jail's keeper.
    process.kill(Math.min(...pidsIn(join(current, 'host'))), 'SIGKILL');
    await untilNoGroups();
  });

  await step('a layered sandbox and its fork are limited too', async () => {
    const layered = await unwrap(native({ cgroup, storage: 'layered' }).create({ limits }));
    const fork = await unwrap(layered.fork());
    for (const one of [fork, layered]) {
      assert.equal((await sh(one, hog)).outOfMemory, true);
      await unwrap(one.destroy());
    }
  });

  await step('a template is prepared under the limits, and the least limits run a terminal', async () => {
    const prepare = async (context: { sandbox: Sandbay.Sandbox }): Promise<void> =>
      assert.equal((await sh(context.sandbox, hog)).outOfMemory, true);
    const least = { memoryMb: 16, processes: 8 };
    const small = await unwrap(provider.create({ limits: least, template: { identity: 'one', prepare } }));
    let terminal = await unwrap(small.startTerminal({ command: 'echo fine | cat' }));
    while (terminal.running) terminal = await unwrap(small.readTerminal({ id: terminal.id }));
    assert.equal(terminal.exitCode, 0);
    await unwrap(small.destroy());
  });
}

await step('nothing is left', async () => {
  await unwrap(provider.destroy({ id }));
  await untilNoGroups();
});
