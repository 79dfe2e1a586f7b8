import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, describe, expect, test } from 'vitest';
import { confined } from '../../../conformance/fixtures/capabilities.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { native } from '../../index.ts';
import { copyForAnyUser } from './fixtures/stranger.ts';
import { toolNames } from './fixtures/toolchains.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-conformance-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

if (process.platform === 'linux')
  await describeConformance({ provider: native({ directory }), capabilities: confined });

describe.skipIf(process.getuid?.() !== 0 || process.platform !== 'linux')('where root runs the tests on Linux', () => {
  test('the walls hold, and toolchains work, for an unprivileged user too', { timeout: 90_000 }, async () => {
    chmodSync(directory, 0o777);
    const nobody = 65_534;
    const source = join(import.meta.dirname, 'fixtures/unprivileged.ts');
    const { node, program, PATH } = await copyForAnyUser(source, join(directory, '.tools'));
    const { stdout } = await execa(node, [program, join(directory, 'nobody')], {
      uid: nobody,
      gid: nobody,
      cwd: directory,
      env: { PATH },
      extendEnv: false,
    });
    expect(JSON.parse(stdout)).toEqual({ uid: nobody, passed: 10, others: [], copied: '0\ninner', tools: toolNames });
  });
});
