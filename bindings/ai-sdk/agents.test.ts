import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { installedClaudeCode } from '../../scripts/agents/claude-code.ts';
import { cannotIsolate, type Mount, nodeArgv, runIsolated } from '../../scripts/agents/isolated.ts';

// Under the adapter's 120 s of patience with a bridge, so that waiting it out fails the test.
const timeout = 110_000;

describe.skipIf(cannotIsolate)(cannotIsolate ?? 'the real Claude Code, with a scripted model', { timeout }, () => {
  let installed: Mount;
  beforeAll(async () => {
    installed = await installedClaudeCode();
  }, 300_000);

  const observe = async (fixture: string, signal: AbortSignal, options = {}) =>
    JSON.parse(
      await runIsolated(nodeArgv(join(import.meta.dirname, 'fixtures', fixture)), {
        mounts: [installed],
        signal,
        ...options,
      }),
    );

  test('in a jail with a brokered key, outlives its caller, is resumed by another, and leaves no process', async ({
    signal,
  }) => {
    const seen = await observe('detach-and-resume.ts', signal, {
      jails: true,
      env: { MODEL_HOST: '127.0.0.2', INSTALLED: installed.to },
    });
    const [attached, backgroundJob] = ['sleep 7001', 'sleep 7002'];
    const bridges = (processes: Record<string, string>) =>
      Object.keys(processes).filter((pid) => processes[pid].includes('bridge.mjs'));

    expect(Object.values(seen.beforeExit)).toEqual(expect.arrayContaining([attached, backgroundJob]));
    expect(Object.values(seen.afterGrace)).not.toContain(attached);
    expect(Object.values(seen.afterResume)).toContain(backgroundJob);
    expect(bridges(seen.beforeExit)).not.toEqual([]);
    expect(bridges(seen.afterResume)).toEqual(bridges(seen.beforeExit));

    expect(seen.answers).toEqual(['The note is written.', 'The note is shouted.']);
    expect(JSON.stringify(seen.conversation)).toMatch(
      /Write a note.*started as 1000.*The note is written.*Shout the note.*WRITTEN BY CLAUDE/,
    );

    expect(seen.afterDestroy).toEqual({});
    expect(seen.sandboxes).toEqual([]);
  });

  test('runs twice at once on automatic ports, and resumes past a dead bridge without waiting', {
    tags: 'thorough',
  }, async ({ signal }) => {
    const seen = await observe('side-by-side.ts', signal);

    expect(seen.answers).toEqual(['I met right.', 'I met left.', 'I am back.']);
    expect(JSON.stringify(seen.conversation)).not.toContain('"is_error":true');
    expect(seen.resumeFrom.data.bridge.port).toBeGreaterThan(0);
    expect(seen.afterStop).toEqual({});
    expect(JSON.stringify(seen.conversation)).toMatch(/You are left.*I met right.*Are you back/);
    expect(seen.afterDestroy).toEqual({});
    expect(seen.sandboxes).toEqual([]);
  });
});
