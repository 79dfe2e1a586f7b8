import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { unwrap } from '../../core/index.ts';
import { images } from '../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../scripts/fixtures/cluster/use.ts';
import { tmux } from '../../scripts/fixtures/tmux.ts';
import { connect } from '../fixtures/mcp-client.ts';
import { Arguments } from './arguments.ts';
import { run } from './commands/run.ts';
import { cli, sh, user } from './fixtures/user.ts';
import { planFrom } from './plan.ts';
import { choosePlace, placeFlags } from './providers.ts';

const argumentsOf = (flags) => new Arguments(run, ['--no-config', ...flags.split(' '), '--', 'true']);
const open = '--on k8s://node --network allow-all';

test.for([
  ['--on k8s://node', 'To accept that, add --network allow-all. To deny the network'],
  ['--on KUBERNETES --image node --allow-host @npm', 'add --network allow-all'],
  ['--on k8s://node --network deny-all', '--network needs a jail'],
  [`${open} --deny-cidr 10.0.0.0/8`, '--deny-cidr needs a jail'],
  [`${open} --secret PATH@example.com`, '--secret needs a jail'],
  [`${open} --readable /usr`, '--readable needs a jail'],
  [`${open} --directory /a`, 'Drop --directory'],
  [`${open} --cgroup /a`, 'Drop --cgroup'],
  [`${open} --pod size=1`, 'with one of user, '],
  [`${open} --pod sizeMb=1Gi`, '--pod sizeMb must be a number'],
  [`${open} --pod podTemplate={`, '--pod podTemplate must be JSON'],
  [`${open} --pod user=-1`, '`user` must be'],
  [`${open} --namespace Team`, '`namespace` must be'],
  ['--on k8s --isolate', 'needs an image. Write --on k8s://node:24'],
  ['--on k8s://--privileged --isolate', '--on must name an image'],
  ['--namespace team', '--namespace is for Kubernetes'],
  ['--on docker://node --pod user=0', '--pod is for Kubernetes'],
])('%s is refused', async ([flags, message]) => {
  const args = argumentsOf(flags);
  const listed = planFrom(args, false).then((plan) => unwrap(choosePlace(args, plan).provider.list()));
  await expect(listed).rejects.toThrow(message);
});

test('a line to paste names the same cluster and namespace', () => {
  const flags = placeFlags(argumentsOf(`${open} --namespace team --context eu`));
  expect(flags.join(' ')).toBe('--on k8s --namespace team --context eu');
});

describe('with a cluster', () => {
  const bed = useCluster();
  const on = ['--on', `k8s://${images.full}`];
  const objects = () => bed.namespace.admin('get', 'pods,pvc', '-o=name');

  function member() {
    const me = user();
    Object.assign(me.env, bed.namespace.env);
    return me;
  }

  test('run gives the patch, and leaves nothing', async () => {
    const ran = await member().sandbay('run', ...on, '--network', 'allow-all', ...sh('id -u >README.md'));
    expect(ran).toMatchObject({ code: 0, stdout: expect.stringContaining('-hello\n+1000\n') });
    expect(await objects()).toBe('');
  });

  test('a project file cannot accept the cluster’s network', { tags: 'thorough' }, async () => {
    const me = member();
    me.commit({ 'sandbay.json': JSON.stringify({ image: images.full, network: 'allow-all', allowHosts: ['@npm'] }) });
    await me.sandbay('trust');
    const refused = await me.sandbay('run', '--on', 'k8s', '--', 'true');
    expect(refused).toMatchObject({ code: 125, stderr: expect.stringContaining('add --network allow-all') });
    expect(await me.sandbay('run', '--on', 'k8s', '--network', 'allow-all', '--', 'true')).toMatchObject({ code: 0 });
  });

  test('a started sandbox is listed, stopped, entered, applied and removed', {
    tags: 'thorough',
    timeout: 300_000,
  }, async () => {
    const me = member();
    const place = ['--on', 'k8s', '--context', 'bed', '--namespace', bed.namespace.name];
    const sandbay = (verb, ...rest) => me.sandbay(verb, ...place, ...rest);
    const made = ['--image', images.full, '--network', 'allow-all', '--pod', 'sizeMb=64', '--limit', 'memoryMb=256'];
    const work = sh('echo mended >README.md; echo said');
    expect(await sandbay('start', '--detach', '--id', 'My_box', ...made, ...work)).toMatchObject({ code: 0 });
    expect(await sandbay('wait', 'My')).toMatchObject({ code: 0 });
    expect(await bed.namespace.admin('get', 'pvc,pods', '-o=jsonpath={.items[*].spec..requests}')).toMatch(
      /64Mi.*384Mi/,
    );
    expect((await sandbay('logs', 'My')).stdout).toContain('said');
    expect(await sandbay('stop', 'My')).toMatchObject({ code: 0 });
    expect(JSON.parse((await sandbay('ls', '--json')).stdout)).toMatchObject([{ id: 'My_box', status: 'stopped' }]);
    expect((await sandbay('exec', 'My', '--', 'cat', 'README.md')).stdout).toBe('mended\n');
    expect((await sandbay('diff', 'My')).stdout).toContain('+mended');
    expect(await sandbay('apply', 'My')).toMatchObject({ code: 0 });
    expect(readFileSync(join(me.repo, 'README.md'), 'utf8')).toBe('mended\n');
    expect(await sandbay('rm', 'My_box')).toMatchObject({ code: 0 });
    expect(await objects()).toBe('');
  });

  test('a shell’s work outlives its pod, and takes in later commits', {
    tags: 'thorough',
    timeout: 300_000,
  }, async () => {
    const me = member();
    const { open } = tmux({ env: me.env, cwd: me.repo });
    const first = await open([process.execPath, cli, 'shell', ...on, '--network', 'allow-all']);
    await first.sees(/\$$/);
    await first.type('echo work >new; echo "wrote $?"\r');
    await first.sees('wrote 0');
    await bed.namespace.admin('delete', 'pods', '--all');
    const [, id] = /sandbay diff (\S+)/.exec(await first.sees(/The pod was deleted.*\[exit 125\]/s));
    me.commit({ later: 'mine\n' });
    expect(await me.sandbay('sync', id, '--on', 'k8s')).toMatchObject({ code: 0 });
    const second = await open([process.execPath, cli, 'shell', id, '--on', 'k8s']);
    await second.sees(/\$$/);
    await second.type('cat new later; exit 3\r');
    await second.sees(/work\nmine\n.*\[exit 3\]/s);
    expect(await me.sandbay('rm', '--force', id, '--on', 'k8s')).toMatchObject({ code: 0 });
    expect(await objects()).toBe('');
  });

  test('a shell says that an ephemeral volume has gone with its pod', { tags: 'thorough' }, async () => {
    const me = member();
    const { open } = tmux({ env: me.env, cwd: me.repo });
    const shell = await open([process.execPath, cli, 'shell', ...on, '--network=allow-all', '--pod=ephemeral=true']);
    await shell.sees(/\$$/);
    await bed.namespace.admin('delete', 'pods', '--all');
    expect(await shell.sees(/gone\..*\[exit 125\]/s)).not.toContain('is kept');
    expect(await objects()).toBe('');
  });

  describe('a run whose pod is deleted', { tags: 'thorough' }, () => {
    async function cutOff(me, ...flags) {
      const work = sh('echo work >new; echo begun; sleep 600');
      const { seen, done } = me.start(['run', ...on, '--network', 'allow-all', '--id', 'box', ...flags, ...work]);
      await expect.poll(() => seen.stderr, { timeout: 90_000 }).toContain('begun');
      await bed.namespace.admin('delete', 'pods', '--all');
      return done;
    }

    test('keeps its work, and is not listed as working', async () => {
      const me = member();
      expect(await cutOff(me)).toMatchObject({ code: 123, stderr: expect.stringContaining('box is kept') });
      const listed = JSON.parse((await me.sandbay('ls', '--json', '--on', 'k8s')).stdout);
      expect(listed).toMatchObject([{ activity: { state: 'ended' } }]);
      expect((await me.sandbay('diff', 'box', '--on', 'k8s')).stdout).toContain('+work');
      expect(await me.sandbay('rm', '--force', 'box', '--on', 'k8s')).toMatchObject({ code: 0 });
    });

    test('says that an ephemeral volume has gone with it', async () => {
      const { code, stderr } = await cutOff(member(), '--pod', 'ephemeral=true');
      expect([code, stderr]).toEqual([125, expect.stringMatching(/so its files are gone\.\n$/)]);
      expect(await objects()).toBe('');
    });
  });

  test('mcp goes on after its pod was deleted, and leaves only the claim', { tags: 'thorough' }, async () => {
    const me = member();
    const { call, client, ended, id } = await connect(me, ...on, '--network', 'allow-all');
    await call('bash', { command: 'echo work >new' });
    await bed.namespace.admin('delete', 'pods', '--all');
    await expect.poll(async () => (await call('bash', { command: 'cat new' })).text).toContain('work\n');
    await Promise.all([client.close(), ended]);
    await expect.poll(objects).toMatch(/^persistentvolumeclaim\S+$/);
    expect((await me.sandbay('diff', id, '--on', 'k8s')).stdout).toContain('+work');
    expect(await me.sandbay('rm', '--force', id, '--on', 'k8s')).toMatchObject({ code: 0 });
  });

  test('an agent that the image lacks is not left to set-up', { tags: 'thorough' }, async () => {
    const flags = ['--network', 'allow-all', '--agent', 'claude', '--env', 'ANTHROPIC_API_KEY=dummy'];
    const ran = await member().sandbay('run', ...on, ...flags, '--', 'mend it');
    expect(ran).toMatchObject({ code: 125, stderr: expect.stringContaining('an image that has it. Install it there') });
    expect(await objects()).toBe('');
  });

  test('try names its cluster, since the user may switch to another', { tags: 'thorough' }, async () => {
    const flags = ['-n', '1', '--network', 'allow-all', '--check', 'test -e new'];
    const tried = await member().sandbay('try', ...on, ...flags, ...sh('echo >new'));
    const place = `--on k8s --namespace ${bed.namespace.name} --context bed`;
    expect(tried).toMatchObject({ code: 0, stderr: expect.stringContaining(place) });
    expect(await objects()).toBe('');
  });

  test('doctor tries a pod, and names what is missing', { tags: 'thorough' }, async () => {
    const me = member();
    const doctor = async (...flags) => JSON.parse((await me.sandbay('doctor', '--json', ...flags)).stdout).findings;
    const target = (findings) =>
      findings.filter(({ where }) => where === 'target').map(({ name, status }) => `${name} ${status}`);
    const found = target(await doctor('--on', `k8s://${images.noGit}`));
    expect(found).toEqual(['cluster ok', 'permissions ok', 'pod ok', 'node ok', 'git missing', 'network limited']);
    expect(await objects()).toBe('');
    expect((await doctor(...on, '--namespace', 'other')).at(-1).detail).toContain(
      'Not allowed on pods/exec: get, create.',
    );
    expect((await doctor(...on, '--context', 'other')).at(-1).remedy).toContain('kubectl config get-contexts');
  });
});

describe('with a cluster that has user namespaces', { tags: 'thorough' }, () => {
  const bed = useCluster({ isPrivate: true, userNamespaces: true, standard: 'privileged' });

  test('--isolate leaves no way out, and later commands need no flag', { timeout: 300_000 }, async () => {
    const me = user();
    Object.assign(me.env, bed.namespace.env);
    const work = sh('grep -c eth0 /proc/net/dev >README.md; true');
    const ran = await me.sandbay('run', '--on', `k8s://${images.jail}`, '--isolate', '--keep', '--id', 'box', ...work);
    expect(ran).toMatchObject({ code: 0, stdout: expect.stringContaining('-hello\n+0\n') });
    expect(await me.sandbay('allow', 'box', 'example.com', '--on', 'k8s')).toMatchObject({ code: 0 });
    expect(await me.sandbay('rm', '--force', 'box', '--on', 'k8s')).toMatchObject({ code: 0 });
  });
});
