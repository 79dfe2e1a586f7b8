import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startSshd } from '../../core/places/ssh/fixtures/sshd.ts';
import { listenOnLoopback } from '../../core/support/streams/socket.ts';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { put, reachBySsh } from './fixtures/agent-user.ts';
import { user } from './fixtures/user.ts';

const tellsAll = `#!/bin/sh
printf '[%s]' "$@"; echo " key=$ANTHROPIC_API_KEY"
cat "$HOME/.claude/CLAUDE.md" "$HOME/.claude/settings.json" "$HOME/.claude.json"
echo done > new`;

/** Where Claude Code's own installer puts it. */
function install(home) {
  const [program, bin] = [join(home, '.local/share/claude/versions/2.0.0'), join(home, '.local/bin')];
  put(program, tellsAll);
  chmodSync(program, 0o755);
  mkdirSync(bin);
  symlinkSync(program, join(bin, 'claude'));
  return bin;
}

function someone() {
  const person = user();
  const { home, env } = person;
  Object.assign(env, { PATH: `${install(home)}:${env.PATH}`, ANTHROPIC_API_KEY: 'the-real-key' });
  put(join(home, '.claude/CLAUDE.md'), 'Be brief.\n');
  put(join(home, '.claude/settings.json'), '{"model": "opus", "env": {"A": "the-real-key"}}');
  return person;
}

describe.runIf(process.platform === 'linux')('--agent', () => {
  test('in a jail it runs unasked, with the user’s files, and a kept sandbox gets the key again', async () => {
    const { sandbay, write, home } = someone();
    write({ 'sandbay.json': '{"agent": "claude", "setup": "true", "agentArgs": ["--model=opus"]}' });
    expect((await sandbay('trust')).code).toBe(0);
    const { code, stdout, stderr } = await sandbay(
      'run',
      '--keep',
      '--id',
      'a',
      '--agent=claude',
      '--',
      '-x {flags}',
      '$&',
    );
    expect(stderr).toContain('[--print][--dangerously-skip-permissions][--model=opus][--][-x {flags} $&] key=sandbay-');
    expect(stderr).toMatch(/Be brief.*"model": "opus".*hasTrustDialogAccepted/s);
    expect(stderr).not.toContain('the-real-key');
    expect([code, stdout.match(/^diff .*/gm)]).toEqual([0, ['diff --git a/new b/new']]);
    // The stored set-up lies there too.
    const holders = execFileSync('grep', ['-rl', 'Be brief', '.'], { cwd: join(home, '.local/state/sandbay') });
    expect(String(holders)).toBe('./sandboxes/a/home/.claude/CLAUDE.md\n');

    await sandbay('stop', 'a');
    expect(await sandbay('exec', 'a', '--', 'printenv', 'ANTHROPIC_API_KEY')).toMatchObject({
      stdout: 'sandbay-placeholder-ANTHROPIC_API_KEY\n',
      stderr: '',
    });
    const other = await sandbay('start', 'a', '--detach', '--agent', 'codex');
    expect(other.stderr).toContain('which sandbox "a" was not made with');
    await sandbay('start', 'a', '--detach', '--agent-arg=--continue');
    expect((await sandbay('logs', '-f', 'a')).stdout).toContain('permissions][--model=opus][--continue] key=sandbay-');
  });

  test('a model on localhost is reached from the jail, gets the key, and opens no other port', async () => {
    const { sandbay, env } = user();
    const [port, other] = await Promise.all(
      [1, 2].map(async () => {
        const server = createServer(({ headers }, response) => response.end(`got ${headers['x-api-key']}`));
        onTestFinished(() => void server.close());
        return listenOnLoopback(server, 0);
      }),
    );
    Object.assign(env, { KEY: 'the-real-key', BASE: `http://localhost:${port}` });
    const script = `const ask = (url) => fetch(url, { headers: { 'x-api-key': process.env.KEY } }).then((r) => r.text(), () => 'nothing');
      Promise.all([process.env.BASE, 'http://localhost:${other}'].map(ask)).then((all) => console.log(process.env.KEY, all.join()))`;
    const keys = [{ variable: 'KEY', url: 'https://example.com', urlVariable: 'BASE' }];
    const agent = [
      '--agent=mine',
      `--agent-preset=mine=${JSON.stringify({ program: 'node', flags: ['-e', script], keys })}`,
    ];
    await sandbay('start', '--detach', '--id', 'a', ...agent);
    expect((await sandbay('logs', '-f', 'a')).stdout).toContain('sandbay-placeholder-KEY got the-real-key,nothing');
  });

  test('without a jail it needs the key handed over, and then asks as usual', async () => {
    const { sandbay, ids } = someone();
    const run = (...flags) => sandbay('run', '--on', 'local', '--agent', 'claude', ...flags, '--', 'go');
    expect((await run()).stderr).toMatch(/needs a jail.*add --env ANTHROPIC_API_KEY\. Nothing was run/);
    const { stderr } = await run('--env', 'ANTHROPIC_API_KEY');
    expect(stderr).toMatch(/\[--print\]\[--\]\[go\] key=the-real-key\nBe brief/);
    expect(stderr).not.toMatch(/hasTrustDialogAccepted|skipDangerous/);
    expect(await ids()).toEqual([]);
  });

  test('a missing program is told before set-up, and leaves nothing', async () => {
    const { sandbay, ids } = user();
    const preset = 'mine={"program": "no-such-agent", "install": "get it"}';
    const { stderr } = await sandbay('run', '--agent=mine', '--agent-preset', preset, '--setup=echo SLOW', '--', 'go');
    expect(stderr).toMatch(/^sandbay: --agent mine runs "no-such-agent", which is not on .* as with `get it`/);
    expect(stderr).not.toContain('SLOW');
    expect(await ids()).toEqual([]);
  });

  test('over plain SSH, the account’s HOME is left alone', async ({ skip }) => {
    skip(...onlyIfThorough);
    const sshd = await startSshd({ profile: 'PATH=$HOME/.local/bin:$PATH' });
    onTestFinished(() => sshd.stop());
    const person = someone();
    const flags = [...reachBySsh(person, sshd), '--agent', 'claude', '--env', 'ANTHROPIC_API_KEY'];
    expect((await person.sandbay('run', ...flags, '--', 'go')).stderr).toContain('is not on the sandbox');
    install(sshd.home);
    expect((await person.sandbay('run', ...flags, '--', 'go')).stderr).toContain('[--print][--][go]');
    expect(readdirSync(sshd.home).filter((name) => name.startsWith('.claude'))).toEqual([]);
    expect(existsSync(join(sshd.home, '.local/state/sandbay'))).toBe(true);
  });
});
