import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { borrowingLoopback, lendLoopback } from '../../core/places/kubernetes/fixtures/loopback.ts';
import { startSshd } from '../../core/places/ssh/fixtures/sshd.ts';
import { images as podImages } from '../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../scripts/fixtures/cluster/use.ts';
import { images } from '../../scripts/fixtures/podman/bed.ts';
import { podman, usePodman } from '../../scripts/fixtures/podman/use.ts';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { tmux } from '../../scripts/fixtures/tmux.ts';
import { agents, agentUser, answer, installInto, instruction, reachBySsh, task } from './fixtures/agent-user.ts';
import { cli } from './fixtures/user.ts';

// It notes all that it could know a key from, and stays at work until the test lets it go.
const work = `cd ..; { env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' '\\n'; grep -rIh -e dummy-''key "$HOME"; } > seen.txt 2>&1
until [ -e /tmp/go ]; do sleep 0.2; done; echo mended > README.md`;

async function leaveAndComeBack(name, me, on = []) {
  // Agents ask about trust by folder, and about a project's own settings.
  me.commit({ 'src/.pi/settings.json': '{}', '.claude/settings.json': '{}', '.codex/config.toml': '' });
  const { open } = tmux({ env: me.env, cwd: join(me.repo, 'src') });
  const terminal = (...args) => open([process.execPath, cli, ...args, ...on]);
  const inSandbox = (script) => me.sandbay('exec', 'box', ...on, '--', 'sh', '-c', script);

  const first = await terminal('start', '--id', 'box', ...me.agent);
  await first.sees(agents[name].ready);
  await first.type(task);
  await first.sees(task);
  // Codex takes fast keys for a paste, and an Enter right after them for a new line of it.
  if (name === 'codex') await sleep(1000);
  await first.type('\r');
  await expect
    .poll(
      async () => {
        return me.model.conversations.length > 0 || (await first.screen());
      },
      { timeout: 60_000 },
    )
    .toBe(true);
  await first.close();

  const second = await terminal('attach', 'box');
  expect(await second.sees(task)).not.toContain(answer);
  await inSandbox('touch /tmp/go');
  await second.sees(answer);

  expect(await me.sandbay('apply', 'box', ...on)).toMatchObject({ code: 0 });
  expect(me.git(['status', '--porcelain'])).toBe(' M README.md\n?? seen.txt\n');
  expect(readFileSync(join(me.repo, 'README.md'), 'utf8')).toBe('mended\n');
  const seen = readFileSync(join(me.repo, 'seen.txt'), 'utf8');
  expect(seen).toContain(`sandbay-placeholder-${agents[name].key}`);
  // The model answers only a request that has the key.
  expect(seen).not.toContain(me.model.apiKey);
  expect(me.model.bodies.join()).toContain(instruction);
  await me.sandbay('rm', '--force', 'box', ...on);
}

describe.runIf(process.platform === 'linux')('real agents', { timeout: 400_000 }, () => {
  test.for(Object.keys(agents))('%s starts at its prompt, and works on while you are away', async (name, { skip }) => {
    if (name !== 'pi') skip(...onlyIfThorough);
    await leaveAndComeBack(name, await agentUser(name, work));
  });

  test('so does Claude Code in a jail on another machine', async ({ skip }) => {
    skip(...onlyIfThorough);
    const me = await agentUser('claude', work);
    const profile = `PATH=$HOME/.local/bin:$PATH; export NODE_EXTRA_CA_CERTS=${me.env.NODE_EXTRA_CA_CERTS}`;
    const sshd = await startSshd({ tools: 'jail', profile });
    onTestFinished(() => sshd.stop());
    await installInto(sshd.home, 'claude');
    me.env.PATH = process.env.PATH;
    // The other machine is this one. Only a secret that the user names goes to its loopback.
    me.agent.push('--secret', 'ANTHROPIC_API_KEY@127.0.0.2');
    await leaveAndComeBack('claude', me, [...reachBySsh(me, sshd), '--isolate']);
  });

  describe('in a container', { tags: 'thorough' }, () => {
    usePodman();

    test('so does Claude Code, and only `start` names the image', async () => {
      const me = await agentUser('claude', work);
      const program = realpathSync(join(me.home, '.local/bin/claude'));
      await podman('create', '--name', 'base', images.full);
      await podman('cp', program, 'base:/usr/local/bin/claude');
      await podman('commit', 'base', 'localhost/claude:1');
      await podman('rm', 'base');
      me.agent.push('--on', 'podman://localhost/claude:1');
      await leaveAndComeBack('claude', me);
      expect(await podman('ps', '--all', '--quiet')).toBe('');
    });
  });

  describe('in a pod', { tags: 'thorough' }, () => {
    const bed = useCluster({ isPrivate: true, userNamespaces: true, standard: 'privileged' });

    /** The pod gets Claude Code from its node, and reaches the model on this machine's loopback. */
    async function member(command) {
      const me = await agentUser('claude', command);
      Object.assign(me.env, bed.namespace.env);
      onTestFinished(await lendLoopback(bed.cluster, '127.0.0.2'));
      const data = { model: readFileSync(me.env.NODE_EXTRA_CA_CERTS, 'utf8') };
      await bed.namespace.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'ca' }, data });
      const volumes = [
        { name: 'ca', configMap: { name: 'ca' } },
        { name: 'claude', hostPath: { path: realpathSync(join(me.home, '.local/bin/claude')) } },
      ];
      const volumeMounts = [
        { name: 'ca', mountPath: '/ca' },
        { name: 'claude', mountPath: '/usr/local/bin/claude', readOnly: true },
      ];
      const containers = [
        { name: 'sandbox', volumeMounts, env: [{ name: 'NODE_EXTRA_CA_CERTS', value: '/ca/model' }] },
      ];
      const template = JSON.stringify({ spec: { ...borrowingLoopback, volumes, containers } });
      me.agent.push('--image', podImages.jail, '--pod', `podTemplate=${template}`);
      return me;
    }

    test('so does Claude Code in a jail', async () => {
      const me = await member(work);
      me.agent.push('--isolate', '--secret', 'ANTHROPIC_API_KEY@127.0.0.2');
      await leaveAndComeBack('claude', me, ['--on', 'k8s']);
      expect(await bed.namespace.admin('get', 'pods,pvc', '-o=name')).toBe('');
    });

    test('without a jail, Claude Code gets the key only if the user hands it over', async () => {
      const { start, agent } = await member('echo mended > README.md');
      const run = (...flags) => {
        const { child, done } = start(['run', '--on', 'k8s', '--network', 'allow-all', ...agent, ...flags, '--', task]);
        child.stdin.end();
        return done;
      };
      expect(await run()).toMatchObject({ code: 125, stderr: expect.stringContaining('add --env ANTHROPIC_API_KEY') });
      const { code, stdout, stderr } = await run('--env', 'ANTHROPIC_API_KEY');
      expect([code, stdout], stderr).toEqual([0, expect.stringContaining('+mended')]);
      expect(await bed.namespace.admin('get', 'pods,pvc', '-o=name')).toBe('');
    });
  });

  test.for(Object.keys(agents))('%s works on a prompt to its end without a terminal', async (name, { skip }) => {
    skip(...onlyIfThorough);
    const { start, agent } = await agentUser(name, 'echo mended > README.md');
    const { child, done } = start(['run', ...agent, '--', task]);
    child.stdin.end();
    const { code, stdout, stderr } = await done;
    expect(stderr).toContain(answer);
    expect([code, stdout.match(/^(diff|\+m).*/gm)]).toEqual([0, ['diff --git a/README.md b/README.md', '+mended']]);
  });
});
