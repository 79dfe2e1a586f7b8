import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { isFault } from '../../conformance/reports/text.ts';
import { columns, idsOf, versionOf } from './columns.ts';
import { page } from './page.ts';
import { plan, renewed } from './plan.ts';
import { outcomesOf, pageFile, readRuns, toVerdicts } from './record.ts';

const runs = readRuns();

it('has results for today’s cases and versions in every column', () => {
  const stale = columns.filter((column) => {
    const [run, version] = [runs[column], versionOf(column)];
    const ids = idsOf(column).sort();
    return !run || run.version !== version || String(outcomesOf(run).map(({ id }) => id)) !== String(ids);
  });
  expect(stale, 'Run `npm run matrix -- --missing`').toEqual([]);
});

it('records no fault of Sandbay’s', () => {
  const own = Object.entries(runs).filter(([, { version }]) => version === undefined);
  expect(own.filter(([, run]) => run.verdicts.some(isFault)).map(([column]) => column)).toEqual([]);
});

it('shows the recorded results on the page', () => {
  expect(readFileSync(pageFile, 'utf8')).toBe(page(runs));
});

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
  expect(plan(['env.hom'], runs)._unsafeUnwrapErr()).toContain('"env.hom"');
});

it('keeps only the old results of cases that still exist and were not to run', () => {
  const earlier = passing(['env.home', 'env.layers', 'env.resume', 'env.gone']);
  const run = renewed(column, earlier, ['env.layers', 'env.resume'], [{ id: 'env.layers', status: 'failed' }]);
  expect(outcomesOf(run)).toEqual([
    { id: 'env.home', status: 'passed' },
    { id: 'env.layers', status: 'failed' },
  ]);
});
