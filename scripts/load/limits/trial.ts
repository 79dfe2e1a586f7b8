import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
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

/** For a limit that `npm test` tries. It fails if that test has gone. */
export const testedIn =
  (file: string, title: string): Check =>
  async () => {
    assert(
      readFileSync(new URL(`../../../${file}`, import.meta.url), 'utf8').includes(title),
      `${file} lacks "${title}".`,
    );
    return `not run here, but by ${file}: "${title}"`;
  };
