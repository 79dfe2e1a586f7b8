import { appendFileSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { unwrap } from '../../support/errors/result.ts';
import { failure } from '../store/fixtures/harness.ts';
import { callerCode } from './caller-code.ts';
import { git, output, scene, succeeding } from './fixtures/harness.ts';
import { credentialPattern } from './git-secrets.ts';

const writing = (paths) => paths.map((path) => `mkdir -p "$(dirname ${path})" && echo >> ${path}`);

function startedAs(entry) {
  const [script] = process.argv.splice(1, 1, entry);
  onTestFinished(() => void process.argv.splice(1, 1, script));
}

describe.skipIf(process.platform !== 'linux')('a wrapped project, on Linux', () => {
  test('keeps git’s hooks and the caller’s code read-only, and git’s credentials out of sight', async () => {
    const { at, commit, create } = scene({
      'library/a': '',
      'project/.husky/pre-commit': './scripts/lint.sh',
      'project/scripts/lint.sh': '. "$(dirname "$0")/shared.sh"',
      'project/scripts/shared.sh': '',
      'project/scripts/linked': '',
      'project/scripts/other.sh': '',
      'project/team.gitconfig':
        '[includeIf "onbranch:later"]\r\npath = later.gitconfig\r\n[http]\r\nextraHeader = marker',
      'project/agent/main.js': "await import('./late.js');",
      'project/agent/late.js': '',
      'project/node_modules/tool/index.js': '',
      'project/node_modules/.cache/a': '',
      'project/ca.pem': rootCertificates[0],
    });
    const root = commit('project');
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', commit('library'), 'libs/one');
    git(root, 'commit', '-m', 'Second');
    git(root, 'config', 'core.hooksPath', '.husky/_');
    git(root, 'config', 'include.path', '../team.gitconfig');
    git(root, 'remote', 'add', 'origin', 'https://ann:marker@example.com/a.git');
    git(root, 'config', 'http.https://example.com/.extraheader', 'AUTHORIZATION: basic marker');
    git(`${root}/libs/one`, 'remote', 'set-url', 'origin', 'https://marker@example.com/b.git');
    git(`${root}/libs/one`, 'config', 'core.hooksPath', 'not/yet');
    appendFileSync(`${root}/.git/logs/HEAD`, 'pull https://marker@example.com/a.git\n');
    symlinkSync('../../scripts/linked', `${root}/.git/hooks/pre-push`);
    startedAs(`${root}/agent/main.js`);

    const writable = [`${root}/node_modules/.cache`];
    const sandbox = await create({ root, writable, extraCertificates: [at('project/ca.pem')] });
    const open = writing(['scripts/other.sh', 'agent/new.js', 'node_modules/.cache/a', 'libs/one/a']);
    const closed = [
      ...writing(['.husky/_/pre-commit', '.husky/pre-commit', '.husky/pre-push', 'libs/one/not/yet/pre-commit']),
      ...writing(['scripts/lint.sh', 'scripts/shared.sh', 'scripts/linked', 'team.gitconfig', 'later.gitconfig']),
      ...writing(['agent/main.js', 'agent/late.js', 'node_modules/tool/index.js', 'ca.pem']),
      ...['.husky', 'scripts', 'libs/one/not', 'node_modules'].map((path) => `mv ${path} moved`),
      'grep -r marker .',
    ];
    expect(await succeeding(sandbox, [...open, ...closed])).toEqual(open);
    const asked = 'git status >/dev/null && git log -1 --format=%s && git remote get-url origin';
    expect(await output(sandbox, `${asked}; cd libs/one; ${asked}`)).toBe(
      'Second\nhttps://example.com/a.git\nFirst\nhttps://example.com/b.git\n',
    );
    expect(readFileSync(`${root}/.git/config`, 'utf8')).toContain('ann:marker@');
  });

  test('holds the repositories in a folder, unless they are writable, and outlasts the deletion of one', async () => {
    const { at, commit, create, provider } = scene({ 'all/one/a': '', 'all/group/two/a': '', 'all/open/a': '' });
    for (const name of ['one', 'group/two', 'open']) commit(`all/${name}`);
    await unwrap((await create({ root: at('all'), writable: [at('all/open')] })).stop());
    rmSync(at('all/one'), { recursive: true });
    const [closed, open] = writing(['group/two/.git/config', 'open/.git/config']);
    expect(await succeeding(await unwrap(provider().resume({ id: 'a' })), [closed, open])).toEqual([open]);
  });

  test('holds the modules of a large caller by their directories', () => {
    const names = Array.from({ length: 40 }, (_, index) => `app/${index}.ts`);
    const main = names.map((name) => `import './${name}';`).join('\n');
    const { at, scratch } = scene({ ...Object.fromEntries(names.map((name) => [name, ''])), 'main.ts': main });
    startedAs(at('main.ts'));
    expect(callerCode(scratch)).toEqual([at('app'), at('main.ts')]);
  });

  test('holds the hooks of the repository around it, and refuses those behind a link unless they are writable', async () => {
    const { at, commit, create, provider } = scene({ 'all/web/.husky/pre-commit': '', 'all/api/hooks/pre-commit': '' });
    git(commit('all'), 'config', 'core.hooksPath', 'web/.husky/_');
    expect(await succeeding(await create({ root: at('all/web') }), writing(['.husky/pre-commit']))).toEqual([]);

    symlinkSync('hooks', at('all/api/link'));
    git(at('all'), 'config', 'core.hooksPath', 'api/link');
    const root = at('all/api');
    expect((await failure(provider({ root }).create())).message).toMatch(/link is a symbolic link.*`writable`/);
    const created = provider({ root, writable: [at('all/api/hooks')] }).create();
    expect(await succeeding(await unwrap(created), writing(['hooks/pre-commit']))).toHaveLength(1);
  });
});

test.for([
  ['url = ssh://git@example.com/a', 'url = ssh://git@example.com/a'],
  ['url = git@example.com:a', 'url = git@example.com:a'],
  ['[url "https://x:marker@example.com/"]', '[url "https://example.com/"]'],
  ['proxy = socks5://ann:marker@example.com', 'proxy = socks5://ann@example.com'],
  ['[http] EXTRAHEADER = "a \\\r\n marker"\r\n[core]', '[http] \n[core]'],
  ['\thelper = "!f() { echo password=marker; }; f"', '\t'],
  ['\thelper = store', '\thelper = store'],
  ['[branch "token"]\n\tmerge = refs/heads/token', '[branch "token"]\n\tmerge = refs/heads/token'],
])('git’s setting %j is shown as %j', ([text, shown]) => {
  expect(text.replace(new RegExp(credentialPattern, 'gim'), '')).toBe(shown);
});
