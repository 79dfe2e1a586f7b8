import { parseArgs } from 'node:util';
import { whyNoCluster } from '../fixtures/cluster/bed.ts';
import { whyNoPodman } from '../fixtures/podman/bed.ts';
import { appendLog, readLog, unfinished } from './log.ts';
import { describePlan, type Place, type Plan, places, planOf } from './plan.ts';
import { report, strikesOf } from './report.ts';
import { runFaults } from './run.ts';

const { values } = parseArgs({
  options: {
    seed: { type: 'string' },
    count: { type: 'string' },
    struck: { type: 'string' },
    index: { type: 'string', multiple: true },
    repeat: { type: 'string', default: '1' },
    place: { type: 'string', multiple: true },
    workers: { type: 'string', default: '2' },
    minutes: { type: 'string' },
    log: { type: 'string' },
    verbose: { type: 'boolean', default: false },
  },
});

function refuse(name: string, expected: string, text: string): never {
  console.error(`--${name} must be ${expected}, but got "${text}".`);
  process.exit(2);
}

function whole(name: string, text: string, least = 1): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  return refuse(name, `a whole number of at least ${least}`, text);
}

const logged = readLog(values.log);
const { seed = logged.at(-1)?.seed ?? String(Date.now()), log } = values;
const goal = values.struck === undefined ? undefined : whole('struck', values.struck);
const minutes = goal && !values.minutes ? Number.POSITIVE_INFINITY : whole('minutes', values.minutes ?? '30');
const among = values.place?.map(
  (name) => places.find((place) => place === name) ?? refuse('place', `one of ${places.join(', ')}`, name),
);
// Nearly every plan strikes, so twice the goal is plenty.
const count = whole('count', values.count ?? String(goal ? 2 * goal + 10 : 1100));
const indexes = values.index?.map((text) => whole('index', text, 0)) ?? [...Array(count).keys()];
const all = indexes.flatMap((index) => Array<Plan>(whole('repeat', values.repeat)).fill(planOf(seed, index, among)));

const obstacles: Partial<Record<Place, string | undefined>> = { container: whyNoPodman, pod: whyNoCluster };
for (const place of among ?? places) if (obstacles[place]) console.log(`No ${place} is tried. ${obstacles[place]}`);
const plans = (values.index ? all : unfinished(all, logged)).filter(({ place }) => !obstacles[place]);
let strikes = logged.flatMap(strikesOf).length;
console.log(`Seed ${seed}, ${plans.length} plans${log ? `, after ${strikes} strikes in ${log}` : ''}.`);

const deadline = Date.now() + minutes * 60_000;
const outcomes = await runFaults({
  plans,
  earlier: logged,
  workers: whole('workers', values.workers),
  patienceMs: 45_000,
  isEnough: () => strikes >= (goal ?? Number.POSITIVE_INFINITY) || Date.now() > deadline,
  onOutcome(outcome) {
    const { plan, struck, struckAgain, violation } = outcome;
    strikes += strikesOf(outcome).length;
    if (log) appendLog(log, { seed, ...outcome });
    const chosen = among?.map((place) => ` --place ${place}`).join('') ?? '';
    const replay = `npm run faults -- --seed ${seed}${chosen} --index ${plan.index} --repeat 20`;
    if (violation) console.log(`FAILED ${describePlan(plan)}: ${violation}\n  ${replay}`);
    else if (values.verbose)
      console.log(`${struckAgain ? 'twice ' : struck ? 'struck' : 'missed'} ${describePlan(plan)}`);
  },
});
console.log(report(outcomes));
if (outcomes.some(({ violation }) => violation) || strikes < (goal ?? 1)) process.exitCode = 1;
