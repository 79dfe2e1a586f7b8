import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { output } from '../../supervisor/confine/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { privateRegistry } from './fixtures/registry.ts';
import { user } from './fixtures/user.ts';
import { userRegistries } from './index.ts';

// Programs take no proxy to loopback. To try their own proxy settings, give a name for another address of this machine.
const host = process.env.SANDBAY_TEST_REGISTRY_HOST ?? 'localhost';
const wanted = (process.env.SANDBAY_TEST_REGISTRY_TOOLS ?? 'pip cargo').split(' ');

const settings = (url) => ({
  '.npmrc': `@team:registry=${url}/npm/\n${url.slice(6)}/npm/:_authToken=npm-secret\n`,
  '.yarnrc.yml': `npmScopes:\n  team:\n    npmRegistryServer: ${url}/npm\n    npmAuthToken: npm-secret\n`,
  '.config/pip/pip.conf': `[global]\nindex-url = ${url.replace('//', '//me:pip%2Fsecret@')}/pypi/simple\n`,
  '.config/uv/uv.toml': `[[index]]\nurl = "${url.replace('//', '//me:pip%2Fsecret@')}/pypi/simple"\ndefault = true\n`,
  '.cargo/config.toml': `[source.crates-io]\nreplace-with = "team"\n[registries.team]\nindex = "sparse+${url}/cargo/index/"\n`,
  '.cargo/credentials.toml': '[registries.team]\ntoken = "cargo-secret"\n',
  '.m2/settings.xml': `<settings><mirrors><mirror><id>team</id><mirrorOf>*</mirrorOf><url>${url}/maven</url></mirror></mirrors>
    <servers><server><id>team</id><username>me</username><password>maven&amp;secret</password></server></servers></settings>`,
  '.config/go/env': `GOPROXY=${url}/go\nGONOSUMDB=team.example\n`,
  '.netrc': `machine ${host} login me password go-secret\n`,
});

const manifest = `echo '{"dependencies":{"@team/a":"1.0.0"}}' >package.json`;
const [tarball, wheel] = ['/npm/@team/a/-/a-1.0.0.tgz', '/pypi/files/a-1.0-py3-none-any.whl'];
const installs = {
  npm: [`${manifest}; npm install --no-audit --no-update-notifier`, tarball],
  pnpm: [`${manifest}; pnpm install --config.update-notifier=false`, tarball],
  yarn: [`${manifest}; YARN_ENABLE_TELEMETRY=0 yarn install`, tarball],
  pip: ['pip download --disable-pip-version-check --no-input a', wheel],
  uv: ['uv pip install --target out a', wheel],
  cargo: [
    `printf '[package]\\nname="b"\\n[lib]\\npath="b.rs"\\n[dependencies]\\na="1"' >Cargo.toml; cargo fetch`,
    '/cargo/crates/a/1.0.0/download',
  ],
  mvn: [
    `echo '<project><modelVersion>4.0.0</modelVersion><artifactId>b</artifactId>
      <parent><groupId>team</groupId><artifactId>a</artifactId><version>1</version></parent></project>' >pom.xml; mvn -B validate`,
    '/maven/team/a/1/a-1.pom',
  ],
  go: ['go list -m team.example/a@v1.0.0', '/go/team.example/a/@v/v1.0.0.info'],
};

const isInstalled = (tool) => process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, tool)));

test.for(Object.keys(installs))(
  '%s installs from a private registry, and never sees the token',
  async (tool, { skip }) => {
    skip(process.platform !== 'linux', 'A jail needs Linux.');
    skip(!wanted.includes(tool), 'It is slow, and runs only when SANDBAY_TEST_REGISTRY_TOOLS names it.');
    skip(!isInstalled(tool), `${tool} is not on PATH.`);

    const realHome = homedir();
    const { at, create, scratch } = user();
    // The jail finds the toolchains by the real home.
    vi.stubEnv('HOME', realHome);
    const { url, served, certificate } = await privateRegistry(scratch, host);
    vi.stubEnv('NPM_CONFIG_CAFILE', certificate);
    const sandbox = await create();

    vi.stubEnv('HOME', at('home'));
    for (const [path, text] of Object.entries(settings(url))) {
      mkdirSync(dirname(at(`home/${path}`)), { recursive: true });
      writeFileSync(at(`home/${path}`), text);
    }
    const registries = await unwrap(userRegistries());
    await unwrap(sandbox.setNetworkPolicy({ policy: { mode: 'custom', allowedServers: [url.slice(8)] } }));
    await unwrap(registries.install(sandbox));

    const [command, download] = installs[tool];
    const { exitCode, stdout, stderr } = await unwrap(
      registries.whileLent(sandbox, () => sandbox.exec({ command, timeoutMs: 60_000 })),
    );
    expect(exitCode, stdout + stderr).toBe(0);
    expect(served).toContain(download);
    expect(await output(sandbox, 'grep -rlE "(npm-|pip(/|%2F)|cargo-|go-|maven&(amp;)?)secret" ~/ .')).toBe('');
  },
);
