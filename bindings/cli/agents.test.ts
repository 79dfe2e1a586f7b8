import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { installedClaudeCode } from '../../scripts/agents/claude-code.ts';
import { cannotIsolate, type Mount, nodeArgv, runIsolated } from '../../scripts/agents/isolated.ts';

describe.skipIf(cannotIsolate)(cannotIsolate ?? 'run with the real Claude Code', { timeout: 90_000 }, () => {
  let installed: Mount;
  beforeAll(async () => {
    installed = await installedClaudeCode();
  }, 300_000);

  test('it reaches its model over HTTPS from a jail, never holds the key, and gives a patch', async ({ signal }) => {
    const argv = nodeArgv(join(import.meta.dirname, 'fixtures/claude-code.ts'), installed.to);
    const seen = JSON.parse(await runIsolated(argv, { mounts: [installed], jails: true, signal }));

    // The model answers only a request that has the key.
    expect(seen.turns).toBe(2);
    expect(seen.stderr).toContain('It is fixed.');
    expect(seen.patch).toContain('+sandbay-placeholder-ANTHROPIC_API_KEY');

    expect(seen.during.key).toEqual({ environments: ['the caller'], commandLines: [], files: [] });
    expect(seen.after).toEqual({ environments: [], commandLines: [], files: [] });
    // The same search finds what Claude Code has in the key's place.
    const { environments, commandLines, files } = seen.during.placeholder;
    expect(environments).toContainEqual(expect.stringMatching(/^claude/));
    expect(commandLines).toContainEqual(expect.stringMatching(/^sh -c until/));
    expect(files).toContain('key.txt');
    expect(seen.left).toEqual({});
  });
});
