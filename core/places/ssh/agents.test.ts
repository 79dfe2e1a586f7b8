import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { installedClaudeCode } from '../../../scripts/agents/claude-code.ts';
import { cannotIsolate, nodeArgv, runIsolated } from '../../../scripts/agents/isolated.ts';
import { onlyIfThorough } from '../../../scripts/fixtures/thorough.ts';

/** ssh-keygen refuses a user that has no account, as the isolated one may not. */
function account() {
  const directory = mkdtempSync(join(tmpdir(), 'sandbay-account-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, 'passwd'), 'caller:*:1000:1000::/tmp/scratch-home:/bin/sh\n');
  return { from: join(directory, 'passwd'), to: '/etc/passwd' };
}

describe.skipIf(cannotIsolate)(cannotIsolate ?? 'a real agent, with a scripted model', { timeout: 110_000 }, () => {
  let installed;
  beforeAll(async () => {
    installed = await installedClaudeCode();
  }, 300_000);

  test.for(['Pi', 'Claude Code'])('%s takes a turn over SSH that ends in a patch', async (agent, { signal }) => {
    const argv = nodeArgv(join(import.meta.dirname, 'fixtures/agent-turn.ts'), agent);
    const seen = await runIsolated(argv, { mounts: [installed, account()], env: { PI_OFFLINE: '1' }, signal });
    // `tester` is the server's account, and exists nowhere else.
    expect(JSON.parse(seen)).toEqual({ text: 'Signed.', files: ['hello\nsigned by tester\n', 'new\n'], sandboxes: [] });
  });

  test('Claude Code works on in a remote jail with no link, no caller and no key', async ({ signal, skip }) => {
    skip(...onlyIfThorough);
    const argv = nodeArgv(join(import.meta.dirname, 'fixtures/detached-agent.ts'), installed.to);
    const seen = JSON.parse(await runIsolated(argv, { mounts: [installed, account()], jails: true, signal }));
    // The model answers only a request that has the key. Two of them came while nobody was connected.
    expect(seen).toMatchObject({ turns: [1, 3], supervisors: [], said: 'Signed.\n', exitCode: 0 });
    expect(seen.patch).toContain('+signed with stands-for-the-key');
    expect(seen.during.key).toEqual({ processes: [], files: [] });
    expect(seen.after.key).toEqual({ processes: [], files: [] });
    // The same search finds what Claude Code has in the key's place.
    expect(seen.during.placeholder.processes).toContainEqual(expect.stringMatching(/^sh -c until/));
    expect(seen.after.placeholder.files).toContain('README.md');
    expect(seen.left).toEqual({});
  });
});
