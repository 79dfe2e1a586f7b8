import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { images, whyNoDocker } from '../../scripts/fixtures/podman/bed.ts';
import { serveImages } from '../../scripts/fixtures/podman/registry.ts';
import { podman, usePodman } from '../../scripts/fixtures/podman/use.ts';
import { Arguments } from './arguments.ts';
import { run } from './commands/run.ts';
import { sh, user } from './fixtures/user.ts';
import { planFrom } from './plan.ts';
import { choosePlace } from './providers.ts';

test.for([
  ['--on docker://node --readable /usr', '--readable is only for a jail. A container sees none of your files'],
  ['--image node --writable /tmp', '--writable is only for a jail'],
  ['--on PODMAN://node --storage layered', '--storage is only for a jail'],
  ['--on podman://node --cgroup /a', '--cgroup is only for a jail'],
  ['--on podman://node --isolate', '--isolate is only for a jail'],
  ['--on podman', 'needs an image. Write --on podman://node:24'],
  ['--on docker://', 'needs an image. Write --on docker://node:24'],
  ['--on docker://--privileged', '--on must name an image'],
  ['--on docker://node --image debian', 'Give the image once'],
  ['--on local --image node', '--image asks for a container. Drop it, or drop --on.'],
  ['--on docker:node', 'docker://image or podman://image, but got "docker:node"'],
])('%s is refused', async ([flags, message]) => {
  const args = new Arguments(run, ['--no-config', ...flags.split(' '), '--', 'true']);
  await expect(planFrom(args, false).then((plan) => choosePlace(args, plan))).rejects.toThrow(message);
});

describe('with an engine', () => {
  usePodman();
  const listed = async ({ sandbay }) =>
    JSON.parse((await sandbay('ls', '--json')).stdout).map(({ id, provider }) => `${id} ${provider}`);

  test('a project’s image is pulled once it is trusted, and later commands find its container by id', async () => {
    const me = user();
    const { whole } = await serveImages();
    me.commit({ 'sandbay.json': JSON.stringify({ image: whole }) });
    const refused = await me.sandbay('run', '--on', 'podman', '--', 'true');
    expect(refused.stderr).toContain(`in place of a jail, and pull its image with your logins: ${whole}`);
    expect(await podman('images')).not.toContain('whole');

    await me.sandbay('trust');
    const work = sh('test -e /run/.containerenv && echo mended >README.md');
    const ran = await me.sandbay('run', '--on', 'podman', '--keep', '--id', 'box', ...work);
    expect(ran.stderr).toMatch(new RegExp(`Pulling ${whole}.*Copying blob.*\`sandbay apply box\``, 's'));
    expect(await listed(me)).toEqual(['box container']);
    expect(await me.sandbay('apply', 'bo')).toMatchObject({ code: 0 });
    expect(readFileSync(join(me.repo, 'README.md'), 'utf8')).toBe('mended\n');
    expect(await me.sandbay('rm', '--force', 'box')).toMatchObject({ code: 0 });
    expect(await podman('ps', '--all', '--quiet')).toBe('');
  });

  describe('at length', { tags: 'thorough', timeout: 240_000 }, () => {
    test.for(['podman', 'docker'])('on %s, set-up runs once, and every command works', async (engine, { skip }) => {
      if (engine === 'docker') skip(whyNoDocker !== undefined, whyNoDocker);
      const me = user();
      const ok = async (...args) => {
        const { code, stdout, stderr } = await me.sandbay(...args);
        expect(code, stdout + stderr).toBe(0);
        return stdout + stderr;
      };
      const plan = ['--on', `${engine}://${images.full}`, '--setup', 'echo built >/usr/lib/built'];
      expect(await ok('run', ...plan, '--', 'cat', '/usr/lib/built')).toMatch(/Running the set-up.*built/s);
      const started = await ok('start', ...plan, '--id', 'box', '--detach', ...sh('cat /usr/lib/built | tee new'));
      expect(started).not.toContain('Running the set-up');
      await ok('wait', 'box');
      expect(await ok('logs', 'box')).toContain('built');
      await ok('stop', 'box');
      me.commit({ later: 'mine\n' });
      await ok('sync', 'box');
      await ok('fork', 'box', '--id', 'copy');
      expect(await ok('exec', 'copy', '--on', engine, '--', 'cat', 'new', 'later')).toBe('built\nmine\n');
      expect(await ok('diff', 'copy', ...plan.slice(0, 2))).toContain('+built');
      await ok('run', '--keep', '--id', 'jail', '--', 'true');
      expect(await listed(me)).toEqual(['box container', 'copy container', 'jail native']);
      expect(await ok('try', '-n', '2', ...plan, '--check', 'test -e a', '--', 'touch', 'a')).toContain('winner');

      await ok('rm', '--force', '--older-than', '0');
      expect(await listed(me)).toEqual([]);
      expect(await ok('ls', '--snapshots')).toContain('template');
      await ok('rm', '--snapshots', '--older-than', '0');
      expect(await podman('ps', '--all', '--quiet')).toBe('');
      expect((await podman('images', '--quiet')).split('\n').length).toBeLessThanOrEqual(
        Object.keys(images).length + 1,
      );
    });

    test('init takes a dev container’s image, and a flag for another place wins over it', async () => {
      const { commit, sandbay } = user();
      commit({ '.devcontainer/devcontainer.json': JSON.stringify({ image: images.ownWays }) });
      expect((await sandbay('init')).stdout).toContain(`containers of the image:\n  ${images.ownWays}`);
      expect((await sandbay('run', '--', 'own-tool')).stderr).toContain('own tool');
      const jailed = await sandbay('run', '--on', 'native', '--', 'own-tool');
      expect([jailed.code, jailed.stderr]).toEqual([127, expect.stringContaining('is passed over, since --on')]);
    });

    test('doctor tells what an image or an engine lacks, and leaves no container', async () => {
      const { sandbay, env, commit } = user();
      const troubles = async (...flags) => {
        const { findings } = JSON.parse((await sandbay('doctor', '--json', ...flags)).stdout);
        return findings.flatMap(({ name, status }) => (status === 'ok' ? [] : `${name} ${status}`));
      };
      expect(await troubles('--on', `podman://${images.ownWays}`)).toEqual([]);
      expect(await troubles('--image', images.noNode)).toEqual(['node limited']);
      expect(await troubles('--image', images.noSh)).toEqual(['image missing']);
      expect(await troubles('--on', 'podman://localhost/absent:1')).toEqual(['image limited']);
      commit({ 'sandbay.json': JSON.stringify({ image: images.noGit }) });
      expect((await sandbay('doctor')).stderr).toContain('is not trusted yet');
      await sandbay('trust');
      expect(await troubles()).toEqual(['git missing']);
      expect(await podman('ps', '--all', '--quiet')).toBe('');
      env.CONTAINER_HOST = 'unix:///run/nothing.sock';
      expect(await troubles('--on', 'podman')).toEqual(['engine missing']);
    });

    test('Ctrl-C ends a pull, and leaves nothing', async () => {
      const me = user();
      const { stalled } = await serveImages();
      const { child, seen, done } = me.start(['run', '--on', `podman://${stalled}`, '--', 'true']);
      await expect.poll(() => seen.stderr).toContain('Copying blob');
      child.kill('SIGINT');
      expect((await done).code).toBe(130);
      expect(await listed(me)).toEqual([]);
    });

    test('an agent that the image lacks is named, and set-up can install it', async () => {
      const { sandbay } = user();
      const flags = ['--image', images.full, '--agent', 'mine', '--agent-preset', 'mine={"program": "mine"}'];
      expect((await sandbay('run', ...flags, '--', 'work')).stderr).toContain('Use an image that has it');
      const ran = await sandbay('run', ...flags, '--setup', 'ln -s /usr/bin/touch /usr/local/bin/mine', '--', 'work');
      expect(ran.stdout, ran.stderr).toContain('diff --git a/work b/work');
    });
  });
});
