import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { eventually, isRunning } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { machine } from '../../launcher/fixtures/machine.ts';
import { linked, printed } from '../fixtures/link.ts';
import { Line } from '../line.ts';
import { runRepeatable } from '../scripts.ts';
import { survey } from '../survey.ts';
import { interactiveLogin } from './scripts.ts';
import { withToolchains } from './toolchain-variables.ts';

const guard = 'case $- in *i*) ;; *) return ;; esac';
const sourcesRc = { '.bash_profile': '. ~/.bashrc' };

function shellNamed(name) {
  const folders = [join(import.meta.dirname, '../../../../.toolchain', name, 'bin'), ...process.env.PATH.split(':')];
  return folders.map((folder) => join(folder, name)).find((path) => fs.existsSync(path));
}

function account(shell, files, options = {}) {
  const far = linked({ env: [`SHELL=${shellNamed(shell)}`], loginShell: true, ...options });
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(far.home, name)), { recursive: true });
    fs.writeFileSync(join(far.home, name), `${text}\n`, { mode: 0o755 });
  }
  const warnings = [];
  const note = ({ code, message }) => code === 'SANDBAY_LOGIN' && warnings.push(message);
  process.on('warning', note);
  onTestFinished(() => void process.off('warning', note));
  const variables = async () => (await survey(new Line(far.dial), {})).env;
  return { ...far, warnings, variables };
}

it('gives commands a login’s variables, and an interactive one’s tools and Node but not its secrets', async () => {
  const { provider, home, bin, warnings } = account('bash', {
    '.bash_profile': `PATH=/usr/bin:/bin:$HOME/plain; printf Hello; export ODD='50%0A\né'; f() { :; }; export -f f; . ~/.bashrc`,
    '.bashrc': `${guard}\nexport NVM_DIR=~/.nvm GH_PAT=secret PATH=~/bin:$PATH; PROMPT_COMMAND='PATH=~/hooked:$PATH'`,
    'hooked/tool': 'echo "$NVM_DIR"',
    'plain/node': 'exit 1',
  });
  const sandbox = await unwrap(provider.create());
  const command = `printf '%s|' "$ODD" "$HOME" "$LC_ALL$SANDBAY_REPORT$GH_PAT$TMUX" "$(tool)" "$(command -v node)"`;
  expect(await printed(sandbox, command)).toBe(`50%0A\né|${home}||${home}/.nvm|${bin}/node|`);
  expect(sandbox.capabilities.detach).toBe(true);
  expect([warnings, fs.existsSync(`${home}/.bash_history`)]).toEqual([[], false]);
});

const adds = 'export PATH=/found:$PATH';
it.for([
  ['bash', 'whose profile leaves .bashrc out', { '.bashrc': `${guard}\n${adds}` }],
  ['sh', 'with a guard in its profile', { '.profile': `${guard}\n${adds}` }],
  ['zsh', 'with a prompt hook', { '.zshrc': 'hook() { path=($FOUND $path) }; FOUND=/found; precmd_functions+=hook' }],
  ['fish', 'with a guard', { '.config/fish/config.fish': 'status is-interactive; and set -x PATH /found $PATH' }],
  ['tcsh', 'with a guard', { '.tcshrc': 'if ($?prompt) set found = /found', '.login': 'set path = ($found $path)' }],
  [
    'bash',
    'that asks questions',
    { ...sourcesRc, '.bashrc': `read a; read -n1 b; read c </dev/tty\n${guard}\n${adds}` },
  ],
  ['bash', 'that starts tmux', { ...sourcesRc, '.bashrc': `${guard}\n[ -n "$TMUX" ] || exec tmux\n${adds}` }],
  ['bash', 'that becomes another shell', { '.bash_profile': 'exec dash', '.profile': `${guard}\n${adds}` }],
])('finds the interactive PATH of %s %s', { tags: 'thorough' }, async ([shell, , files], { skip }) => {
  skip(!shellNamed(shell), `${shell} is not installed.`);
  const { variables, warnings } = account(shell, files);
  expect((await variables()).PATH).toMatch(/^\/found:/);
  expect(warnings).toEqual([]);
});

it.each([
  ['exits', 'exec false'],
  ['asks without end', 'until read a && [ "$a" = y ]; do echo Please answer; done'],
])('falls back to the plain login, and says so, when the interactive one %s', { tags: 'thorough' }, async (_, text) => {
  const { variables, warnings } = account('bash', { '.bash_profile': `export FROM=profile\n${guard}\n${text}` });
  expect(await variables()).toMatchObject({ FROM: 'profile' });
  await eventually(() => expect(warnings).toEqual([expect.stringContaining('interactive shell')]));
});

it('falls back to the link’s variables, and says so, when every login exits', async () => {
  const { variables, warnings, bin } = account('bash', { '.bash_profile': 'exit' });
  expect((await variables()).PATH).toBe(`${bin}:/usr/bin:/bin`);
  await eventually(() => expect(warnings).toEqual([expect.stringContaining('loginShell: false')]));
});

it.each([
  ['the jobs of an interactive login', 'sleep 600 & echo $! >~/pid', 600, true],
  ['an interactive login that hangs', 'echo $$ >~/pid; exec sleep 600', 2, false],
])('ends %s', { tags: 'thorough' }, async (_, text, seconds, reports) => {
  const { dial, home } = account('bash', { '.bash_profile': text });
  const tool = { action: 'log in', script: interactiveLogin, args: ['cue', '', seconds] };
  expect((await runRepeatable(new Line(dial), tool)).includes('cue done')).toBe(reports);
  await eventually(async () => expect(await isRunning(Number(fs.readFileSync(`${home}/pid`, 'utf8')))).toBe(false));
});

it('leads version managers to the account’s toolchains where the link sets no HOME', async () => {
  const { provider, home, bin } = linked({ env: ['env', '-u', 'HOME'], directory: `${machine().home}/store` });
  fs.mkdirSync(`${home}/.rustup`);
  fs.writeFileSync(`${bin}/getent`, `#!/bin/sh\necho 'me:x:1:1::${home}:/bin/sh'`, { mode: 0o755 });
  const sandbox = await unwrap(provider.create());
  const expected = `${dirname(sandbox.root)}/home|${home}/.rustup|\n`;
  expect(await printed(sandbox, 'echo "$HOME|$RUSTUP_HOME|$PYENV_ROOT"')).toBe(expected);
});

it('takes from an interactive login only what toolchains need', () => {
  const needed = {
    ...{ JAVA_HOME: '/jdk', PYENV_ROOT: '/p', PYENV_VERSION: '3.12', GOPATH: '/go', MANPATH: ':/man' },
    ...{ VIRTUAL_ENV: '/v', RUSTUP_TOOLCHAIN: 'nightly', https_proxy: 'http://proxy:8080', SSL_CERT_FILE: '/ca' },
  };
  const withheld = {
    ...{ GH_PAT: 'x', DATABASE_URL: 'pg://a:b@c', SSH_AUTH_SOCK: '/agent', HTTP_PROXY: 'http://a:b@proxy' },
    ...{ PASSWORD_STORE_DIR: '/store', VAULT_ROOT: 'hvs.x', __MISE_DIFF: 'eAF', HOME: '/other', PS1: '$' },
  };
  const merged = withToolchains({ PATH: '/a:/b', TOKEN: 'kept' }, { PATH: '/c:/a', ...needed, ...withheld });
  expect(merged).toEqual({ PATH: '/c:/a:/b', TOKEN: 'kept', ...needed });
});
