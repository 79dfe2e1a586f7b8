import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir, type } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Benchmark, Row } from './benchmark.ts';
import { busyShare, mostBusy, percent } from './busy.ts';
import { chart } from './chart.ts';
import { splitLeading } from './leading.ts';
import { judge, table, withFigures } from './table.ts';

const page = new URL('../../docs/performance.md', import.meta.url);
const picture = new URL('performance.svg', page);

/** Each file in suites/ exports `benchmarks`. */
async function allBenchmarks(): Promise<Benchmark[]> {
  const names = (await readdir(join(import.meta.dirname, 'suites'))).sort();
  const suites: { benchmarks: Benchmark[] }[] = await Promise.all(names.map((name) => import(`./suites/${name}`)));
  return suites.flatMap((suite) => suite.benchmarks);
}

const failed: string[] = [];

/** One that fails, such as for want of the registry, does not cost the figures of the others. */
async function measure(benchmark: Benchmark): Promise<Row[]> {
  const began = performance.now();
  const scratch = await mkdtemp(join(tmpdir(), 'sandbay-bench-'));
  try {
    return await benchmark.run(scratch);
  } catch (error) {
    console.error(error);
    failed.push(benchmark.name);
    return [];
  } finally {
    await rm(scratch, { recursive: true, force: true });
    console.error(`${benchmark.name} took ${Math.round((performance.now() - began) / 1000)} s`);
  }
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

const busy = await busyShare();
if (values.write && busy > mostBusy)
  refuse(`Other programs take ${percent(busy)} of the CPU, and --write needs an idle machine.`);
const rows: Row[] = [];
for (const benchmark of chosen) if (!benchmark.skip) rows.push(...(await measure(benchmark)));

const { leading, others } = splitLeading(rows);
const circumstances = [
  ...chosen.flatMap(({ name, skip }) => (skip ? `Skipped ${name}: ${skip}.` : [])),
  ...failed.map((name) => `Failed to measure ${name}.`),
  `Measured on ${type()} ${process.arch}, ${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}, where other programs took ${percent(busy)} of the CPU.`,
].join('\n\n');
console.log(`${table(rows)}\n\n${circumstances}`);
if (values.write) {
  const after = await busyShare();
  if (after > mostBusy)
    refuse(`Other programs now take ${percent(after)} of the CPU, so the figures were not written.`);
  const led = withFigures(await readFile(page, 'utf8'), 'leading', `${table(leading)}\n\n${circumstances}`);
  await writeFile(page, withFigures(led, 'others', table(others)));
  await writeFile(picture, chart(leading));
}
if (failed.length > 0 || !rows.every((row) => judge(row).met)) process.exitCode = 1;
