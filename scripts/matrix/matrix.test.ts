import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { cases } from '../../conformance/cases/index.ts';
import { foreignCases } from '../../conformance/frameworks/subject.ts';
import { isFault } from '../../conformance/reports/text.ts';
import { columns, versionOf } from './columns.ts';
import { page } from './page.ts';
import { outcomesOf, pageFile, readRuns } from './record.ts';

const runs = readRuns();

it('has results for today’s cases and versions in every column', () => {
  const stale = columns.filter((column) => {
    const [run, version] = [runs[column], versionOf(column)];
    const ids = (version ? foreignCases : cases).map(({ id }) => id).sort();
    return !run || run.version !== version || String(outcomesOf(run).map(({ id }) => id)) !== String(ids);
  });
  expect(stale, 'Run `npm run matrix`').toEqual([]);
});

it('records no fault of Sandbay’s', () => {
  const own = Object.entries(runs).filter(([, { version }]) => version === undefined);
  expect(own.filter(([, run]) => run.verdicts.some(isFault)).map(([column]) => column)).toEqual([]);
});

it('shows the recorded results on the page', () => {
  expect(readFileSync(pageFile, 'utf8')).toBe(page(runs));
});
