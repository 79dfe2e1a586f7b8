import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir, type } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Benchmark, Row } from './benchmark.ts';
import { judge, table, withFigures } from './table.ts';

const page = new URL('../../docs/performance.md', import.meta.url);

/** Each file in suites/ exports `benchmarks`. */
async function allBenchmarks(): Promise<Benchmark[]> {
  const names = (await readdir(join(import.meta.dirname, 'suites'))).sort();
  const suites: { benchmarks: Benchmark[] }[] = await Promise.all(names.map((name) => import(`./suites/${name}`)));
  return suites.flatMap((suite) => suite.benchmarks);
}

async function measure(benchmark: Benchmark): Promise<Row[]> {
  console.error(`Measuring ${benchmark.name}`);
  const scratch = await mkdtemp(join(tmpdir(), 'sandbay-bench-'));
  return benchmark.run(scratch).finally(() => rm(scratch, { recursive: true, force: true }));
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values, positionals: filters } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
if (values.write && filters.length > 0) refuse('--write replaces the whole table, so it takes no filter.');

const all = await allBenchmarks();
const chosen = all.filter(({ name }) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
if (chosen.length === 0) refuse(`No benchmark matches. There are: ${all.map(({ name }) => name).join(', ')}.`);

const rows: Row[] = [];
for (const benchmark of chosen) if (!benchmark.skip) rows.push(...(await measure(benchmark)));

const figures = [
  table(rows),
  ...chosen.flatMap(({ name, skip }) => (skip ? `Skipped ${name}: ${skip}.` : [])),
  `Measured on ${type()} ${process.arch}, ${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}.`,
].join('\n\n');
console.log(figures);
if (values.write) await writeFile(page, withFigures(await readFile(page, 'utf8'), figures));
if (!rows.every((row) => judge(row).met)) process.exitCode = 1;
