import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { images, whyNoDocker } from '../../../scripts/fixtures/podman/bed.ts';
import { serveImages } from '../../../scripts/fixtures/podman/registry.ts';
import { podman, usePodman } from '../../../scripts/fixtures/podman/use.ts';
import {
  type ContainerOptions,
  container,
  createWorkspace,
  hostRepository,
  type SandboxError,
  unwrap,
} from '../../index.ts';
import { Box } from './box.ts';
import { holdings, output, scratchContainers, scratchRepository } from './fixtures/yard.ts';

usePodman();
vi.setConfig({ testTimeout: 120_000 });

/** Gives the error of a `create`, which must have left nothing. */
async function refused(options: ContainerOptions, signal?: AbortSignal): Promise<SandboxError> {
  const { provider, directory } = scratchContainers(options);
  const error = (await provider.create({ signal }))._unsafeUnwrapErr();
  expect(readdirSync(directory).filter((name) => name !== '.container-identity')).toEqual([]);
  return error;
}

test.for(['--privileged', '-v', 'a b', '', 'oci:/etc', 'docker-archive:image.tar', 'docker://node'])(
  '%j is no image',
  async (image) => expect((await refused({ image })).code).toBe('InvalidInput'),
);

test('with no image, or no engine, the error says what to do', async () => {
  expect((await refused({ image: undefined })).message).toContain('the option `image`');
  const { directory } = scratchContainers();
  const { PATH } = process.env;
  vi.stubEnv('PATH', directory);
  for (const engine of [undefined, 'docker'] as const)
    expect((await refused({ engine })).message).toContain('Install Docker or Podman');
  expect(await unwrap(container({ directory }).prune({ olderThanMs: 0 }))).toEqual([]);
  vi.stubEnv('PATH', PATH);
});

for (const engine of ['podman', 'docker'] as const) {
  const skip = engine === 'docker' && whyNoDocker !== undefined;
  describe(skip ? `${engine}: ${whyNoDocker}` : engine, { skip, tags: engine === 'docker' ? ['thorough'] : [] }, () => {
    test('a container has no mount, network or privilege, and the engine learns no variable', async () => {
      const secret = 'hush-4f1c9a';
      for (const name of ['https_proxy', 'HTTP_PROXY']) vi.stubEnv(name, `http://user:${secret}@127.0.0.1:9`);
      vi.stubEnv('PASSED', secret);
      const settings = join(process.env.DOCKER_CONFIG ?? '', 'config.json');
      writeFileSync(
        settings,
        JSON.stringify({ proxies: { default: { ftpProxy: `http://user:${secret}@127.0.0.1:9` } } }),
      );
      onTestFinished(() => {
        writeFileSync(settings, '{}');
        for (const name of ['https_proxy', 'HTTP_PROXY']) vi.stubEnv(name, undefined);
      });
      const { provider } = scratchContainers({ engine, passEnv: ['PASSED'] });
      const sandbox = await unwrap(provider.create({ env: { TOKEN: secret } }));
      expect(await output(sandbox, `env | grep ${secret} | cut -d= -f1 | sort`)).toBe('PASSED\nTOKEN\n');
      const look = 'ls /sys/class/net; grep NoNewPrivs /proc/self/status; grep -c init /proc/1/comm';
      expect(await output(sandbox, look)).toBe('lo\nNoNewPrivs:\t1\n1\n');
      const inspected = await podman('container', 'inspect', '--latest');
      expect(JSON.parse(inspected)).toMatchObject([{ Mounts: [], HostConfig: { Privileged: false, CapAdd: [] } }]);
      expect(inspected).not.toContain(secret);
      // What a snapshot would hold, and what `ps` shows.
      const search =
        'echo "$TOKEN" | grep -rlsF -D skip -f - /sandbay /root /tmp /etc /run /dev/shm /proc/[0-9]*/cmdline';
      expect(await output(sandbox, search)).toBe('');
    });

    test('an image keeps its user, PATH and variables, runs no entry point, and leaks no volume', async () => {
      const sandbox = await unwrap(scratchContainers({ engine, image: images.ownWays }).provider.create());
      const look = 'id -un; own-tool; echo "$OWN_VARIABLE $HOME"; touch file && pwd; ls /tmp';
      expect(await output(sandbox, look)).toBe('user\nown tool\nfrom the image /home/user\n/sandbay/workspace\n');
      expect(sandbox.capabilities.detach).toBe(true);
      await unwrap(sandbox.destroy());
      expect(await holdings()).toEqual([]);
    });

    test('an image without sh is refused', { tags: 'thorough' }, async () => {
      expect((await refused({ engine, image: images.noSh })).message).toContain('needs `/bin/sh`');
      expect(await holdings()).toEqual([]);
    });

    test('a pull shows progress and can be aborted, and an unknown image is refused', {
      tags: 'thorough',
    }, async () => {
      const { whole, stalled, unknown } = await serveImages();
      const { code, message } = await refused({ engine, image: unknown });
      expect(code).toBe('NotFound');
      expect(message.split('\n')).toEqual([
        expect.stringContaining('manifest unknown'),
        expect.stringContaining(`${engine} login`),
      ]);
      const controller = new AbortController();
      const onPull = () => controller.abort();
      expect((await refused({ engine, image: stalled, onPull }, controller.signal)).code).toBe('Aborted');
      const sandbox = await unwrap(scratchContainers({ engine, image: whole }).provider.create());
      expect(await output(sandbox, 'echo pulled')).toBe('pulled\n');
    });

    test('an engine that does not answer is named, with the remedy', async () => {
      const variable = engine === 'docker' ? 'DOCKER_HOST' : 'CONTAINER_HOST';
      vi.stubEnv(variable, `unix://${scratchContainers().directory}/none`);
      onTestFinished(() => void vi.stubEnv(variable, undefined));
      expect(await refused({ engine })).toMatchObject({
        code: 'Unavailable',
        message: expect.stringContaining(`\`${engine} info\``),
      });
    });
  });
}

test('without Node, and with Docker down, a sandbox runs commands on Podman and says what it lacks', async () => {
  const { provider, directory } = scratchContainers({ engine: undefined, image: images.busybox });
  vi.stubEnv('DOCKER_HOST', `unix://${directory}/none`);
  onTestFinished(() => void vi.stubEnv('DOCKER_HOST', undefined));
  const sandbox = await unwrap(provider.create({ env: { A: 'held' } }));
  expect(await output(sandbox, 'echo "$A"')).toBe('held\n');
  expect(sandbox.capabilities).toMatchObject({ isolation: true, detach: false, terminals: false, ports: false });
  expect((await sandbox.spawn({ command: 'true', detached: true }))._unsafeUnwrapErr().message).toContain('Node');
});

test('a checkout in an image without git says what to install', { tags: 'thorough' }, async () => {
  const sandbox = await unwrap(scratchContainers({ image: images.noGit }).provider.create());
  const opened = await createWorkspace({ source: hostRepository({ path: scratchRepository() }) }).open({
    sessionId: 'a',
    sandbox,
  });
  expect(opened._unsafeUnwrapErr().message).toMatch(/Install git.*image/);
});

test('Podman’s keys for detaching are input like any other', { tags: 'thorough' }, async () => {
  const id = await podman('run', '-d', '--network=none', '--stop-signal=KILL', images.busybox, 'sleep', '600');
  onTestFinished(async () => void (await podman('rm', '-f', id)));
  const [program, ...args] = new Box({ name: 'podman' }, id).exec();
  const { stdin, stdout } = spawn(program, [...args, 'cat']);
  stdin.on('error', () => {}).write('a');
  await once(stdout, 'readable');
  // It looks for keys that come one at a time.
  for (const key of '\x10\x11') await sleep(200).then(() => stdin.write(key));
  stdin.end();
  expect(await text(stdout)).toBe('a\x10\x11');
});
