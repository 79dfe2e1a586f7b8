import { expect, test, vi } from 'vitest';
import { cannotIsolate, runIsolated } from './isolated.ts';

test('an isolated program is not root, and has only loopback and none of our variables', async (context) => {
  context.skip(cannotIsolate !== undefined, cannotIsolate);
  vi.stubEnv('CALLER_SECRET', 'secret');
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const report = `JSON.stringify({
    uid: process.getuid(),
    interfaces: Object.keys(os.networkInterfaces()),
    variables: Object.keys(process.env).sort(),
    home: fs.readdirSync(os.homedir()),
  })`;
  expect(JSON.parse(await runIsolated([process.execPath, '--print', report]))).toEqual({
    uid: 1000,
    interfaces: ['lo'],
    variables: ['HOME', 'LANG', 'PATH', 'PWD'],
    home: [],
  });
});
