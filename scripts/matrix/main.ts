import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startVitest } from 'vitest/node';
import { isFault } from '../../conformance/reports/text.ts';
import type { CaseResult } from '../../conformance/runner/types.ts';
import { versionOf } from './columns.ts';
import { page } from './page.ts';
import { plan } from './plan.ts';

const asked = plan(process.argv.slice(2));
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
const settings = { config: false, watch: false, maxWorkers: 3 } as const;
const vitest = await startVitest('test', [], settings, { test: { projects } }, { stdout: process.stderr });
await vitest.close();

const finished = [...wanted.keys()].filter((column) => existsSync(outputOf(column)));
const runs = new Map<string, CaseResult[]>(
  finished.map((column) => [column, JSON.parse(readFileSync(outputOf(column), 'utf8'))]),
);
rmSync(scratch, { recursive: true });
console.log(page(runs));

for (const [column, results] of runs) {
  // A published package's faults are findings, not failures of ours.
  if (versionOf(column) !== undefined) continue;
  for (const { id, message } of results.filter(isFault)) {
    console.error(`${column} fails ${id}: ${message}`);
    process.exitCode = 1;
  }
}
