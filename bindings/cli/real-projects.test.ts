import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { privateRegistry } from '../../core/gateway/registries/fixtures/registry.ts';
import { projects } from './fixtures/projects.ts';
import { sh, user } from './fixtures/user.ts';

test.for(Object.keys(projects))(
  'after `init` alone, a %s project passes its tests, returns a patch that applies, and installs only once',
  async (kind, { skip }) => {
    skip(process.platform !== 'linux', 'A jail needs Linux.');
    const { home, env, git, write, commit, sandbay } = user();
    const { url, served, certificate } = await privateRegistry(home, 'localhost');
    const { settings, files, source, fix, check } = projects[kind](url);
    Object.assign(env, { NODE_EXTRA_CA_CERTS: certificate });
    if (existsSync(join(homedir(), '.rustup'))) env.RUSTUP_HOME = join(homedir(), '.rustup');
    write(Object.fromEntries(Object.entries(settings).map(([path, text]) => [`../${path}`, text])));
    commit(files);

    expect((await sandbay('init')).code).toBe(0);
    const first = await sandbay('run', ...sh(`${fix} && ${check}`));
    expect(first.code, first.stderr).toBe(0);
    expect(first.stdout.match(/^diff .*/gm)).toEqual([`diff --git a/${source} b/${source}`]);
    expect(served).not.toEqual([]);

    git(['apply'], first.stdout);
    served.length = 0;
    const second = await sandbay('run', '--dirty', ...sh(check));
    expect([second.code, second.stdout, served], second.stderr).toEqual([0, '', []]);
  },
);
