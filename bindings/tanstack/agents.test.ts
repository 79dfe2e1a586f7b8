import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { installedClaudeCode } from '../../scripts/agents/claude-code.ts';
import { cannotIsolate, type Mount, nodeArgv, runIsolated } from '../../scripts/agents/isolated.ts';

describe.skipIf(cannotIsolate)(cannotIsolate ?? 'chat() with the real Claude Code', { timeout: 90_000 }, () => {
  let installed: Mount;
  beforeAll(async () => {
    installed = await installedClaudeCode();
  }, 300_000);

  test('edits a file, and calls one of the app’s tools through the tunnel', async ({ signal }) => {
    const argv = nodeArgv(join(import.meta.dirname, 'fixtures/chat.ts'), `${installed.to}/node_modules/.bin/claude`);
    const seen = JSON.parse(await runIsolated(argv, { mounts: [installed], signal }));
    const event = (name: string) => seen.chunks.filter((chunk) => chunk.name === name).map(({ value }) => value);

    expect(seen.chunks.filter(({ type }) => type === 'RUN_ERROR')).toEqual([]);
    expect(seen.calls).toEqual([{ input: { number: 7 }, tunnelled: true, status: '' }]);
    expect(JSON.stringify(seen.conversation)).toContain('The greeting is misspelt.');
    expect(JSON.stringify(seen.conversation)).not.toContain('"is_error":true');

    expect(event('file.changed')[0].diff).toContain('-Helo, world\n+Héllo, world\n');
    expect(event('sandbox.file')).toContainEqual(
      expect.objectContaining({ type: 'change', path: '/workspace/README.md' }),
    );
    expect(seen.files).toContain('.tanstack-projected-');
    expect(seen.status).toBe(' M README.md\n');
    expect(seen.original).toBe('Helo, world\n');

    expect(seen.afterDestroy).toEqual({});
    expect(seen.sandboxes).toEqual([]);
  });
});
