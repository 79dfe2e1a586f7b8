import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startVitest } from 'vitest/node';
import { isFault } from '../../conformance/reports/text.ts';
import { columns } from './columns.ts';
import { page } from './page.ts';
import { plan, renewed } from './plan.ts';
import { outcomesOf, pageFile, type Run, readRuns, recordFile } from './record.ts';

const earlier = readRuns();
const asked = plan(process.argv.slice(2), earlier);
if (asked.isErr()) {
  console.error(asked.error);
  process.exit(2);
}
const wanted = asked.value;

// The machines are the tests' fixtures, which need vitest. It also gives each column a process of its own.
const scratch = mkdtempSync(join(tmpdir(), 'sandbay-matrix-'));
const outputOf = (column: string): string => join(scratch, encodeURIComponent(column));
const projects = [...wanted].map(([name, ids]) => ({
  test: {
    name,
    include: ['scripts/matrix/fixtures/column.ts'],
    env: { MATRIX_COLUMN: name, MATRIX_OUTPUT: outputOf(name), MATRIX_CASES: ids.join(' ') },
    testTimeout: 0,
    hookTimeout: 90_000,
  },
}));
if (projects.length > 0) {
  const vitest = await startVitest('test', [], { config: false, watch: false, maxWorkers: 3 }, { test: { projects } });
  await vitest.close();
}

function latest(column: string): Run | undefined {
  const fresh = existsSync(outputOf(column)) ? JSON.parse(readFileSync(outputOf(column), 'utf8')) : [];
  return renewed(column, earlier[column], wanted.get(column) ?? [], fresh);
}
const runs = Object.fromEntries(columns.map((column) => [column, latest(column)]));
rmSync(scratch, { recursive: true });
writeFileSync(recordFile, `${JSON.stringify({ version: 1, runs }, undefined, 2)}\n`);
writeFileSync(pageFile, page(runs));

for (const column of wanted.keys()) {
  const run = runs[column];
  if (run === undefined || run.version !== undefined) continue;
  for (const { id, message } of outcomesOf(run).filter(isFault)) {
    console.error(`${column} fails ${id}: ${message}`);
    process.exitCode = 1;
  }
}
