import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startVitest } from 'vitest/node';
import { isFault } from '../../conformance/reports/text.ts';
import { columns, versionOf } from './columns.ts';
import { page } from './page.ts';
import { outcomesOf, pageFile, type Run, readRuns, recordFile, toVerdicts } from './record.ts';

const names = process.argv.slice(2);
const matches = (column: string, name: string): boolean => column === name || column.split('/').includes(name);
const unknown = names.find((name) => !columns.some((column) => matches(column, name)));
if (unknown !== undefined) {
  console.error(`No column is named "${unknown}". Name any of these, or either half of one: ${columns.join(', ')}.`);
  process.exit(2);
}
const chosen = columns.filter((column) => names.length === 0 || names.some((name) => matches(column, name)));

// The machines are the tests' fixtures, which need vitest. It also gives each column a process of its own.
const scratch = mkdtempSync(join(tmpdir(), 'sandbay-matrix-'));
const outputOf = (column: string): string => join(scratch, encodeURIComponent(column));
const projects = chosen.map((name) => ({
  test: {
    name,
    include: ['scripts/matrix/fixtures/column.ts'],
    env: { MATRIX_COLUMN: name, MATRIX_OUTPUT: outputOf(name) },
    testTimeout: 0,
    hookTimeout: 90_000,
  },
}));
const vitest = await startVitest('test', [], { config: false, watch: false, maxWorkers: 3 }, { test: { projects } });
await vitest.close();

const earlier = readRuns();
function latest(column: string): Run | undefined {
  if (!chosen.includes(column)) return earlier[column];
  if (!existsSync(outputOf(column))) return undefined;
  return { version: versionOf(column), verdicts: toVerdicts(JSON.parse(readFileSync(outputOf(column), 'utf8'))) };
}
const runs = Object.fromEntries(columns.map((column) => [column, latest(column)]));
rmSync(scratch, { recursive: true });
writeFileSync(recordFile, `${JSON.stringify({ version: 1, runs }, undefined, 2)}\n`);
writeFileSync(pageFile, page(runs));

for (const column of chosen) {
  const run = runs[column];
  if (run === undefined || run.version !== undefined) continue;
  for (const { id, message } of outcomesOf(run).filter(isFault)) {
    console.error(`${column} fails ${id}: ${message}`);
    process.exitCode = 1;
  }
}
