import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { judge, markersOf } from './judge.ts';
import { describeSequence, endings, type Sequence, sequenceOf } from './sequence.ts';
import { makeStage } from './stage.ts';
import { runTrial } from './trial.ts';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '2000' },
    index: { type: 'string', multiple: true },
    package: { type: 'string' },
    log: { type: 'string' },
    verbose: { type: 'boolean', default: false },
  },
});

interface Result {
  readonly seed: string;
  readonly index: number;
  readonly ending: string;
  readonly markers: number;
  readonly gone: boolean;
  readonly violation?: string | undefined;
}

function whole(name: string, text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  console.error(`--${name} must be a whole number of at least ${least}, but got "${text}".`);
  process.exit(2);
}

const { seed, log } = values;
const indexes = values.index?.map((text) => whole('index', text, 0)) ?? [
  ...Array(whole('count', values.count, 1)).keys(),
];
const lines = log && existsSync(log) ? readFileSync(log, 'utf8').split('\n') : [];
const logged = lines.filter((line) => line.endsWith('}')).map((line): Result => JSON.parse(line));
const stage = makeStage();
Object.assign(process.env, stage.env);
// Each sandbox that is kept gives one.
process.removeAllListeners('warning');

async function attempt(sequence: Sequence): Promise<Result> {
  const facts = { seed, index: sequence.index, ending: sequence.ending };
  try {
    const outcome = await runTrial(stage, sequence, values.package && resolve(values.package));
    if (values.verbose) console.log(describeSequence(sequence), outcome);
    return { ...facts, markers: markersOf(outcome).length, gone: outcome.gone, violation: judge(outcome) };
  } catch (error) {
    return { ...facts, markers: 0, gone: false, violation: `broken: ${error}` };
  }
}

const results: Result[] = [];
for (const index of indexes) {
  const sequence = sequenceOf(seed, index);
  const earlier = logged.find((one) => one.seed === seed && one.index === index);
  const result = earlier ?? (await attempt(sequence));
  if (log && !earlier) appendFileSync(log, `${JSON.stringify(result)}\n`);
  if (result.violation) console.log(`FAILED ${describeSequence(sequence)}\n  ${result.violation}`);
  results.push(result);
}
rmSync(stage.directory, { recursive: true, force: true });

const tally = (some: readonly Result[]): Record<string, number> => ({
  sequences: some.length,
  markers: some.reduce((sum, { markers }) => sum + markers, 0),
  removed: some.filter(({ gone }) => gone).length,
  failed: some.filter(({ violation }) => violation).length,
});
const rows = endings.map((ending) => [ending, tally(results.filter((result) => result.ending === ending))]);
console.table({ ...Object.fromEntries(rows), all: tally(results) });
if (results.some(({ violation }) => violation)) process.exitCode = 1;
