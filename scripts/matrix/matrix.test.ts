import { expect, it } from 'vitest';
import { idsOf } from './columns.ts';
import { plan, renewed } from './plan.ts';
import { outcomesOf, toVerdicts } from './record.ts';

const column = 'local/direct';
const passing = (ids) => ({ verdicts: toVerdicts(ids.map((id) => ({ id, status: 'passed' }))) });

it.each([
  [[], idsOf(column)],
  [['--missing'], ['env.home']],
  [['exec.result'], ['exec.result']],
  [
    ['--missing', 'prune'],
    [...idsOf(column).filter((id) => id.startsWith('prune.')), 'env.home'],
  ],
])('with %j, runs the cases that were asked for', (args, ids) => {
  const record = { [column]: passing(idsOf(column).filter((id) => id !== 'env.home')) };
  expect([...plan([column, ...args], record)._unsafeUnwrap()]).toEqual([[column, ids]]);
});

it('refuses a name that is neither a column nor a case', () => {
  expect(plan(['env.hom'], {})._unsafeUnwrapErr()).toContain('"env.hom"');
});

it('keeps only the old results of cases that still exist and were not to run', () => {
  const earlier = passing(['env.home', 'env.layers', 'env.resume', 'env.gone']);
  const run = renewed(column, earlier, ['env.layers', 'env.resume'], [{ id: 'env.layers', status: 'failed' }]);
  expect(outcomesOf(run)).toEqual([
    { id: 'env.home', status: 'passed' },
    { id: 'env.layers', status: 'failed' },
  ]);
});
