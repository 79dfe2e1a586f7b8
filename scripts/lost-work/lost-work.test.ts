import { rmSync } from 'node:fs';
import { afterAll, expect, test, vi } from 'vitest';
import { judge, markersOf } from './judge.ts';
import { endings, sequenceOf } from './sequence.ts';
import { makeStage } from './stage.ts';
import { runTrial } from './trial.ts';

const stage = makeStage();
for (const [name, value] of Object.entries(stage.env)) vi.stubEnv(name, value);
afterAll(() => rmSync(stage.directory, { recursive: true, force: true }));

test('random sequences lose nothing, however they end', async () => {
  const outcomes = [];
  for (const index of endings.keys()) outcomes.push(await runTrial(stage, sequenceOf('1', index)));
  expect(outcomes.map(judge)).toEqual(endings.map(() => undefined));
  expect(new Set(outcomes.map(({ gone }) => gone))).toEqual(new Set([true, false]));
}, 180_000);

test('the oracle finds what is reachable, and spoiled outcomes are rejected', async () => {
  const steps = ['edit 0 0', 'restore 1 0', 'side 2 0', 'stash 3 0', 'ignored 4 0', 'beside 5 0', 'new 6 0'];
  const outcome = await runTrial(stage, { index: 0, ending: 'run', steps, readAfter: 7, throughCommand: false });
  expect(markersOf(outcome).sort()).toEqual([2, 3, 4, 5, 6].map((n) => `mark-${n}-end`));
  const without = (n) => ({ retrieved: outcome.retrieved.replaceAll(`+mark-${n}-`, `-mark-${n}-`) });
  const spoiled = [{}, without(2), { ...without(3), gone: true }, without(6), { oracle: 'done\n' }, { oracle: '' }];
  expect(spoiled.map((change) => judge({ ...outcome, ...change }))).toEqual([
    undefined,
    'out of reach: mark-2-end',
    'lost: mark-3-end',
    'not saved: mark-6-end',
    'kept for nothing',
    expect.stringContaining('broken'),
  ]);
});
