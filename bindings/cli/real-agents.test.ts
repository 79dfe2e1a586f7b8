import { describe, expect, test } from 'vitest';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { agents, agentUser, answer, instruction, task } from './fixtures/agent-user.ts';

describe.runIf(process.platform === 'linux').for(Object.keys(agents))('the real %s', { timeout: 400_000 }, (name) => {
  test('works on a prompt to its end, with the user’s instructions and without the key', async ({ skip }) => {
    skip(...onlyIfThorough);
    const { start, model, agent } = await agentUser(name, 'env > seen.txt');
    const { child, done } = start(['run', ...agent, '--', task]);
    child.stdin.end();
    const { code, stdout, stderr } = await done;
    console.log(stderr);
    expect(stderr).toContain(answer);
    expect(stderr).not.toContain('Blocked');
    expect(code).toBe(0);
    expect(stdout.match(/^diff .*/gm)).toEqual(['diff --git a/seen.txt b/seen.txt']);
    expect(stdout).not.toContain(model.apiKey);
    expect(model.bodies.join()).toContain(instruction);
  });
});
