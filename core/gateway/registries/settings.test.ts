import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { unwrap } from '../../support/errors/result.ts';
import { createAuthority } from '../authority.ts';
import { user } from './fixtures/user.ts';
import { localRegistryPaths, registryAddresses, registryCertificates, userRegistries } from './index.ts';
import { surveyAll } from './tools/all.ts';

// Nothing here connects. Every value that must stay outside holds the word SECRET.
const files = {
  '.npmrc': `registry=https://npm.test/all/
_authToken=SECRET-default
@a:registry=http://plain.test:8081/
//plain.test:8081/:_auth=${btoa('me:SECRET')}
//npm.test/b/:username=me
//npm.test/b/:_password="${btoa('SECRET-b')}"
//only-token.test/:_authToken=\${TOKEN}
//unset.test/:_authToken=\${UNSET}
otp=SECRET
`,
  '.config/pnpm/rc': '@p:registry=https://pnpm.test/\nhttps-proxy=http://me:SECRET@proxy.test\n',
  '.yarnrc': '"@y:registry" "https://yarn.test/"\npassword SECRET\n',
  '.yarnrc.yml':
    'npmRegistries:\n  //berry.test/x:\n    npmAuthIdent: "me:SECRET"\nhttpProxy: http://me:SECRET@proxy.test\n',
  '.config/pip/pip.conf': `[global]
Index_URL: https://me:SECRET%23;1@pip.test/team/simple
proxy = http://me:SECRET@proxy.test
[install]
extra-index-url =
    https://netrc.test/simple
    # A comment
    https://me:SEC/SECRET@unparsed.test/simple
find-links = ~/wheels ~/missing ~
`,
  '.netrc':
    'machine other.test login me password SECRET-other\nmachine netrc.test\n  login me\n  password "SECRET 2"\n',
  '.config/uv/uv.toml':
    'publish-url = "https://me:SECRET@up.test"\n[[index]]\nname = "my-uv"\nurl = "https://uv.test/simple"\n',
  '.cargo/config.toml': `[registries.my-team]
index = "sparse+https://cargo.test/c/index/"
[source.vendored]
directory = "vendor"
[env]
KEY = "SECRET"
`,
  '.cargo/credentials.toml': '[registry]\ntoken = "SECRET-publish"\n[registries.my-team]\ntoken = "SECRET-file"\n',
  '.m2/settings.xml': `<?xml version="1.0"?>
<settings>
<servers>
<server><id>lab</id><configuration><httpHeaders><property><name>Private-Token</name><value>\${env.TOKEN}</value></property></httpHeaders></configuration></server>
<server><id>only-in-pom</id><username>me</username><password>SECRET</password></server>
</servers>
<profiles><profile><id>p</id><properties><gpg.passphrase>SECRET</gpg.passphrase><base>https://maven.test</base></properties>
<repositories><repository><id>lab</id><url>\${base}/m</url></repository></repositories></profile></profiles>
<activeProfiles><activeProfile>p</activeProfile></activeProfiles>
</settings>
`,
  '.config/go/env': 'GOPROXY=https://me:SECRET@go.test/g|netrc.test,direct\nGOFLAGS=-ldflags=SECRET\n',
  'wheels/a.whl': '',
  'vendor/a': '',
};
const env = {
  TOKEN: 'SECRET-env',
  UV_INDEX_MY_UV_PASSWORD: 'SECRET-uv',
  CARGO_REGISTRIES_MY_TEAM_TOKEN: 'SECRET-cargo',
};

const readable = (value) => value.replace(/(?<=^Basic ).*/, atob);
async function found() {
  const { servers, tokens, files, home } = await surveyAll(true);
  return {
    servers: [...servers].filter((server) => server.includes('.test:')).sort(),
    tokens: tokens.map(
      ({ host, port, path, plain, value }) => `${plain ? 'http://' : ''}${host}:${port}${path} ${readable(value)}`,
    ),
    files: Object.fromEntries([...files].map(([path, text]) => [path, text.replaceAll(home, '~')])),
  };
}

test('each token is bound to its own registry, and no secret is in what a sandbox gets', async () => {
  const { at } = user(files, env);
  const { servers, tokens, files: written } = await found();
  expect(tokens).toEqual([
    'npm.test:443/all/ Bearer SECRET-default',
    'http://plain.test:8081/ Basic me:SECRET',
    'npm.test:443/b/ Basic me:SECRET-b',
    'only-token.test:443/ Bearer SECRET-env',
    'berry.test:443/x/ Basic me:SECRET',
    'pip.test:443/team/ Basic me:SECRET#;1',
    'netrc.test:443/ Basic me:SECRET 2',
    'uv.test:443/ Basic :SECRET-uv',
    'cargo.test:443/c/ SECRET-cargo',
    'maven.test:443/m/ SECRET-env',
    'go.test:443/g/ Basic me:SECRET',
    'netrc.test:443/ Basic me:SECRET 2',
  ]);
  expect(servers.join(' ').replace(/\.test(:443)?/g, '')).toBe(
    'berry cargo go maven netrc npm only-token pip plain:8081 pnpm uv yarn',
  );
  expect(Object.keys(written).sort()).toEqual(
    Object.keys(files)
      .filter((path) => /^\.(?!netrc)/.test(path))
      .sort(),
  );
  expect(JSON.stringify(written)).not.toMatch(/SECRET|U0VDUkVU|bWU6U0VD/);
  expect(written['.m2/settings.xml']).toMatch(/https:\/\/maven.test\/m<.*<activeProfile>p<.*Private-Token/s);
  expect((await localRegistryPaths()).filter((path) => path.startsWith(at('')))).toEqual([
    at('home/wheels'),
    at('home/vendor'),
  ]);
});

test('CRLF, a BOM and blank lines change nothing', async () => {
  user(files, env);
  const clean = await found();
  user(
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, `\ufeff${text.replaceAll('\n', '\r\n\r\n')}`]),
    ),
    env,
  );
  expect(await found()).toEqual(clean);
});

test('a damaged file stops only its own tool, and is not quoted', async () => {
  const damaged = [
    '.yarnrc.yml',
    '.config/pip/pip.conf',
    '.config/uv/uv.toml',
    '.cargo/config.toml',
    '.m2/settings.xml',
  ];
  const { at } = user({
    ...Object.fromEntries(damaged.map((path) => [path, '"SECRET <a>\n'])),
    '.npmrc': 'registry=https://npm.test/',
  });
  mkdirSync(at('home/.yarnrc'));
  const notes = damaged.map((path) => [path, `"Sandbay cannot parse ~/${path}, outside the sandbox. Mend it there.\n`]);
  expect((await found()).files).toEqual({ ...Object.fromEntries(notes), '.npmrc': 'registry=https://npm.test/\n' });
});

test('only what npm takes for false turns off its check of certificates', async () => {
  const carried = [];
  for (const value of ['True', '1', 'yes', 'false', '0']) {
    user({ '.npmrc': `strict-ssl=${value}` });
    carried.push((await found()).files['.npmrc']);
  }
  expect(carried).toEqual([true, true, true, false, false].map((value) => `strict-ssl=${value}\n`));
});

test('variables win over files', async () => {
  user(files, {
    npm_config_registry: 'https://env.test/npm/',
    PIP_EXTRA_INDEX_URL: 'https://env.test/pip',
    UV_DEFAULT_INDEX: 'my-uv=https://env.test/uv',
    CARGO_REGISTRIES_MY_TEAM_INDEX: 'sparse+https://env.test/cargo/',
    GOPROXY: 'https://env.test/go',
  });
  const written = JSON.stringify((await found()).files);
  expect(written.match(/(?<=env\.test\/)\w+/g)).toEqual(expect.arrayContaining(['npm', 'pip', 'uv', 'cargo', 'go']));
  expect(written).not.toMatch(/npm\.test\/all|(netrc|uv|cargo|go)\.test/);
});

test('a project’s settings grant nothing when a package manager exports them', async () => {
  const { at } = user(
    { 'project/.npmrc': '//other.test/:_authToken=a' },
    { npm_config_registry: 'http://project.test/' },
  );
  const startedBy = async (program, project) => {
    vi.stubEnv('npm_execpath', program);
    vi.stubEnv('npm_config_local_prefix', at(project));
    return (await found()).servers;
  };
  expect(await startedBy('/bin/npm-cli.js', 'home/bare')).toEqual(['project.test:80']);
  vi.stubEnv('npm_config_userconfig', at('home/project/.npmrc'));
  expect(await startedBy('/bin/npm-cli.js', 'home/project')).toEqual([]);
  expect(await startedBy('/bin/pnpm.cjs', 'home/bare')).toEqual([]);
});

test('the identity follows the settings and not the tokens', async () => {
  const { at } = user();
  const identityOf = async (npmrc) => {
    writeFileSync(at('home/.npmrc'), npmrc);
    return (await unwrap(userRegistries())).identity;
  };
  const first = await identityOf('registry=https://a.test/');
  expect(await identityOf('registry=https://a.test/\n//a.test/:_authToken=one')).toBe(first);
  expect(await identityOf('registry=https://me:two@a.test/')).toBe(first);
  expect(await identityOf('registry=https://b.test/')).not.toBe(first);
});

test('only files that hold a certificate are trusted', async () => {
  const { at } = user({
    '.npmrc': 'cafile=~/ca.pem',
    'ca.pem': createAuthority().certificate,
    '.pip/pip.conf': '[global]\ncert = ~/.npmrc',
  });
  const certificates = await registryCertificates();
  expect(certificates.filter((path) => path.startsWith(at('')))).toEqual([at('home/ca.pem')]);
});

test('only a registry’s name is looked up', async () => {
  const { at } = user();
  expect(await registryAddresses('localhost')).toEqual([]);
  writeFileSync(at('home/.npmrc'), 'registry=http://localhost:4873/');
  expect(await registryAddresses('LOCALHOST')).toContain('127.0.0.1');
});

test('a jail reads the packages beside a Python index on disk, and nothing else there', async () => {
  const { at } = user({ 'mirror/simple/a/index.html': '', 'mirror/files/a.whl': '', 'mirror/notes/private': '' });
  vi.stubEnv('PIP_INDEX_URL', `file://${at('home/mirror/simple')}/`);
  expect((await localRegistryPaths()).filter((path) => path.startsWith(at('')))).toEqual([
    at('home/mirror/simple/'),
    at('home/mirror/files'),
  ]);
});
