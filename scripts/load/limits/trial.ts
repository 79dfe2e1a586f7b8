import assert from 'node:assert/strict';
import { execa } from 'execa';
import type { Fallible } from '../../../core/support/errors/result.ts';
import { limits } from '../../../spec/limits.ts';
import type { Check, Stage } from '../stage.ts';

export type Trials = Record<keyof typeof limits, Check>;

const quicklyMs = 10_000;

/** Gives the message, which must hold `naming`. */
export async function refused(
  pending: Fallible<unknown>,
  naming: string | number,
  code = 'LimitExceeded',
): Promise<string> {
  const began = performance.now();
  const result = await pending;
  assert(result.isErr(), 'It was accepted past the limit.');
  const { message } = result.error;
  assert.equal(result.error.code, code, message);
  assert(message.includes(`${naming}`), `The refusal does not name ${naming}: ${message}`);
  assert(performance.now() - began < quicklyMs, `The refusal took over ${quicklyMs} ms.`);
  return message;
}

/** Makes a long wait of this process short, until the trial ends. */
export function shorten(stage: Stage, name: keyof typeof limits & `${string}Ms`, ms: number): number {
  const stated = limits[name];
  Object.assign(limits, { [name]: ms });
  stage.defer(() => Object.assign(limits, { [name]: stated }));
  return ms;
}

/** For a limit that a test tries. It runs that test, where `%s` in the title stands for each of its cases. */
export const testedIn =
  (file: string, title: string): Check =>
  async () => {
    const pattern = title.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace('%s', '.*');
    const { stdout } = await execa('vitest', ['run', file, '--testNamePattern', pattern, '--reporter=tap-flat'], {
      cwd: new URL('../../..', import.meta.url),
      env: { SANDBAY_TEST_ALL: '1' },
    });
    assert(/^ok (?!.*# SKIP)/m.test(stdout), `No test in ${file} is named "${title}".`);
    return `${file} passed "${title}"`;
  };
