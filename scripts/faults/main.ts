import { parseArgs } from 'node:util';
import { describePlan, planOf } from './plan.ts';
import { report } from './report.ts';
import { runFaults } from './run.ts';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: String(Date.now()) },
    count: { type: 'string', default: '1100' },
    index: { type: 'string', multiple: true },
    repeat: { type: 'string', default: '1' },
    workers: { type: 'string', default: '2' },
    minutes: { type: 'string', default: '30' },
    verbose: { type: 'boolean', default: false },
  },
});

function whole(name: string, text: string, least = 1): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  console.error(`--${name} must be a whole number of at least ${least}, but got "${text}".`);
  process.exit(2);
}

const { seed } = values;
const indexes = values.index?.map((text) => whole('index', text, 0)) ?? [...Array(whole('count', values.count)).keys()];
const plans = indexes.flatMap((index) => Array(whole('repeat', values.repeat)).fill(planOf(seed, index)));
console.log(`Seed ${seed}, ${plans.length} plans.`);

const outcomes = await runFaults({
  plans,
  workers: whole('workers', values.workers),
  patienceMs: 45_000,
  deadline: Date.now() + whole('minutes', values.minutes) * 60_000,
  onOutcome({ plan, struck, violation }) {
    const replay = `npm run faults -- --seed ${seed} --index ${plan.index} --repeat 20`;
    if (violation) console.log(`FAILED ${describePlan(plan)}: ${violation}\n  ${replay}`);
    else if (values.verbose) console.log(`${struck ? 'struck' : 'missed'} ${describePlan(plan)}`);
  },
});
console.log(report(outcomes));
if (outcomes.some(({ violation }) => violation) || !outcomes.some(({ struck }) => struck)) process.exitCode = 1;
