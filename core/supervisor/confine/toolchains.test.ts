import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { local } from '../../providers/local.ts';
import { native } from '../../providers/native.ts';
import { unwrap } from '../../support/errors/result.ts';
import { managers } from '../toolchains/managers.ts';
import { output, scene } from './fixtures/harness.ts';
import { layOutHome, toolNames, tryTools } from './fixtures/toolchains.ts';

const works = (...argv) =>
  spawnSync(argv[0], argv.slice(1), { env: { ...process.env, RUSTUP_AUTO_INSTALL: '0' } }).status === 0;

function moveInto(home) {
  const moving = ['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'XDG_CACHE_HOME', ...managers.map(({ variable }) => variable)];
  for (const name of moving) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(layOutHome(home, process.env.PATH))) vi.stubEnv(name, value);
}

describe.skipIf(process.platform !== 'linux').for([
  ['native', native],
  ['local', local],
])('toolchains on %s, on Linux', ([name, provider]) => {
  async function open(at) {
    const sandbox = await unwrap(provider({ directory: at(`a long name, ${'.'.repeat(100)}`) }).create());
    onTestFinished(async () => void (await sandbox.destroy()));
    return sandbox;
  }

  test('those in the user’s home work, without their credentials or a project’s programs', async () => {
    const { at } = scene();
    moveInto(at('home'));
    expect(await tryTools(await open(at), name === 'native' ? [at('home')] : [])).toBe(toolNames);
    expect(existsSync(at('home/.rustup/toolchains/new'))).toBe(false);
  });

  test('cargo, installed by rustup, runs a crate’s tests', async ({ skip }) => {
    skip(!works('rustup', 'which', 'cargo'), 'This machine has no toolchain from rustup.');
    const script = `cargo new -q --lib --vcs none sample && cd sample && cargo test --offline --lib 2>&1; ls -A ~/.cargo`;
    expect(await output(await open(scene().at), script)).toMatch(/1 passed.*\.package-cache/s);
  });

  test('Maven runs, with the settings in the sandbox’s HOME', async ({ skip }) => {
    skip(!works('sh', '-c', 'command -v mvn'), 'This machine has no Maven.');
    const env = {
      POM: '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version><name>${said}</name></project>',
      SETTINGS:
        '<settings><profiles><profile><id>a</id><activation><activeByDefault>true</activeByDefault></activation><properties><said>inside</said></properties></profile></profiles></settings>',
    };
    const script = 'mkdir -p ~/.m2; echo "$SETTINGS" > ~/.m2/settings.xml; echo "$POM" > pom.xml; mvn -B -o validate';
    expect(await output(await open(scene().at), script, { env })).toMatch(/Building inside.*BUILD SUCCESS/s);
  });

  test('a socket fits in TMPDIR, which outlasts a stop, however long the store’s path is', async () => {
    const { at } = scene();
    const sandbox = await open(at);
    const listen = `const path = process.env.TMPDIR + '/' + 'x'.repeat(50); net.createServer().listen(path, () => { fs.writeFileSync(process.env.TMPDIR + '/kept', String(fs.existsSync(path))); process.exit(); })`;
    await unwrap(sandbox.exec({ argv: ['node', '-e', listen] }).andThen(() => sandbox.stop()));
    const resumed = await unwrap(provider({ directory: `${sandbox.root}/../..` }).resume({ id: sandbox.id }));
    expect(await output(resumed, 'cat "$TMPDIR/kept"')).toBe('true');
  });
});

describe.skipIf(process.platform !== 'linux')('PATH in a jail, which needs Linux', () => {
  test('shows no project or home, but the tools that lie in them', async () => {
    const closed = ['top/.env', 'git/.git/HEAD', 'git/bin/a', 'git/lib/a', 'git/scripts/a', 'plain/package.json'];
    closed.push('plain/lib/a', 'code/one/.env', 'home/a', 'linked/.git/HEAD', 'linked/lib/a');
    const tools = ['git/.tools/bin/one', 'home/.two/bin/two', 'code/three', 'linked/bin/four'];
    const { at, create } = scene({
      ...Object.fromEntries(closed.map((path) => [path, 'marker'])),
      ...Object.fromEntries(tools.map((path) => [path, '#!/bin/sh\necho works'])),
      'plain/bin/a': '',
      'home/.two/.git/HEAD': '',
    });
    symlinkSync(at('linked/bin/four'), at('code/four'));
    const folders = ['top', 'git/bin', 'git/scripts', 'plain/bin', 'code', 'home', 'git/.tools/bin', 'home/.two/bin'];
    vi.stubEnv('HOME', at('home'));
    vi.stubEnv('PATH', [...folders.map(at), '.', process.env.PATH].join(':'));
    const script = `one; two; three; four; grep -rl marker ${at('')}`;
    expect(await output(await create(), script)).toBe('works\n'.repeat(4));
  });

  test('keeps a project’s programs that it was given, and follows a link that only a later caller has', async () => {
    const { at, create, provider } = scene({
      'project/node_modules/.bin/given': '#!/bin/sh\necho given',
      'tool/bin/linked': '#!/bin/sh\necho linked',
    });
    const { PATH } = process.env;
    const enterShell = (name) => {
      symlinkSync(at('tool'), at(name));
      vi.stubEnv('PATH', `${at('project/node_modules/.bin')}:${at(name)}/bin:${PATH}`);
    };
    enterShell('first');
    await create({ readable: [at('project/node_modules')] });
    enterShell('second');
    expect(await output(await unwrap(provider().resume({ id: 'a' })), 'given; linked')).toBe('given\nlinked\n');
  });
});
