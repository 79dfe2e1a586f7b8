import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { whyNoCluster } from '../fixtures/cluster/bed.ts';
import { whyNoPodman } from '../fixtures/podman/bed.ts';
import { appendLog, readLog, unfinished } from './log.ts';
import { describePlan, faults, operations, places, planOf } from './plan.ts';
import { runFaults } from './run.ts';

const job = { workers: 1, patienceMs: 45_000 };
const withCheckout = ['changes', 'apply', 'branch', 'update', 'publish'];
const plan = (operation, rest) => ({
  ...{ place: 'local', operation, gateway: false, layered: false, resumed: true },
  ...{ checkout: withCheckout.includes(operation), ...rest },
});
const attack = (fault, moment = 0) => ({ fault, moment, slack: 0 });
const plansOf = (seed, length, among) => Array.from({ length }, (_, index) => planOf(seed, index, among));

test('a seed and an index decide a plan, and the plans cover every fault, operation and place', () => {
  const plans = plansOf('a', 1000);
  expect(plansOf('a', 1000)).toEqual(plans);
  expect(plansOf('b', 1000)).not.toEqual(plans);
  expect(new Set(plans.map(({ first }) => first.fault))).toEqual(new Set(faults));
  expect(new Set(plans.map(({ operation }) => operation))).toEqual(new Set(operations));
  expect(new Set(plans.map(({ place }) => place))).toEqual(new Set(places));
  expect(new Set(plansOf('a', 20, ['pod']).map(({ place }) => place))).toEqual(new Set(['pod']));
});

test('a run goes on with the plans that its log has not settled, even if that was cut within a line', () => {
  const log = join(mkdtempSync(join(tmpdir(), 'sandbay-faults-')), 'log');
  onTestFinished(() => rmSync(join(log, '..'), { recursive: true }));
  const plans = plansOf('a', 5);
  appendLog(log, { plan: plans[0], struck: true });
  appendFileSync(log, '\n{"plan":{"index":4}');
  appendLog(log, { plan: plans[1], struck: false, violation: 'hang' });
  for (const index of [2, 2, 2, 3]) appendLog(log, { plan: plans[index], struck: false });
  expect(unfinished(plans, readLog(log))).toEqual(plans.slice(3));
});

async function expectSurvival(wanted) {
  let [waiting, earlier] = [wanted.map((one, index) => ({ ...one, index })), []];
  // A busy machine can make a fault come too late, so those that missed get further rounds.
  for (let round = 0; round < 5 && waiting.length > 0; round += 1) {
    earlier = await runFaults({ ...job, plans: waiting, earlier });
    expect(earlier.flatMap(({ plan, violation }) => (violation ? [describePlan(plan), violation] : []))).toEqual([]);
    const done = earlier.filter(({ plan, struck, struckAgain }) => (plan.second ? struckAgain : struck));
    waiting = waiting.filter(({ index }) => !done.some(({ plan }) => plan.index === index));
  }
  expect(waiting.map(describePlan)).toEqual([]);
}

async function expectBreaches(place, cases) {
  const program = `${import.meta.dirname}/fixtures/meddling-worker.ts`;
  const plans = cases.map(([operation, meddler], index) => plan(operation, { place, index, meddler }));
  const outcomes = await runFaults({ ...job, plans, program });
  const found = outcomes.map(({ plan, violation }) => [plan.operation, plan.meddler, violation]);
  expect(found).toEqual(
    cases.map(([operation, meddler, breach]) => [operation, meddler, expect.stringMatching(breach)]),
  );
}

// The workers need Linux's namespaces.
describe.runIf(process.platform === 'linux')('in namespaces of its own', { timeout: 600_000 }, () => {
  test('one fault of each kind strikes, and is survived', () =>
    expectSurvival([
      plan('apply', { first: attack('kill caller', 0.7), second: attack('kill caller', 0.2) }),
      plan('update', { first: attack('kill host', 0.6) }),
      plan('write', { first: attack('full disk') }),
      plan('publish', { first: attack('host descriptors') }),
      plan('branch', { first: attack('caller descriptors') }),
      plan('create', { first: attack('race'), rival: 'create' }),
      plan('configure', { first: attack('kill gateway', 0.5), place: 'native', gateway: true }),
      plan('exec', { first: attack('kill sshd', 0.3), place: 'ssh' }),
      plan('write', { first: attack('kill supervisor', 0.3), place: 'ssh-jail' }),
    ]));

  test('the oracle names each wrong outcome', () =>
    expectBreaches('local', [
      ['write', 'an earlier version', /^lost write/],
      ['write', 'a cut file', /^half-written file/],
      ['changes', 'a changed patch', /^wrong patch/],
      ['create', 'a missing root', /^unrecoverable/],
      ['create', 'a stray process', /^orphan: sleep/],
      ['create', 'a stopped host', /^hang/],
      ['apply', 'the user’s file gone', /^lost work: the user’s files lack "own"/],
      ['apply', 'the user’s file cut', /^half-written file: the user’s file-0/],
      ['apply', 'the user’s index reset', /^lost work: the user’s HEAD or index/],
      ['apply', 'a temporary file', /^half-written file: the user is left with/],
      ['update', 'a conflict unnamed', /^wrong result: the conflicts/],
      ['update', 'the agent’s file gone', /^lost work: the agent’s files/],
      ['update', 'the agent’s commit gone', /^lost work: the agent’s commits/],
      ['publish', 'the branch gone', /^lost write: the branch/],
      ['branch', 'the branch short of work', /^lost work: on the branch/],
    ]));

  describe.for([
    { place: 'container', obstacle: whyNoPodman, stray: 'a stray container', left: /^orphan: [\da-f]{12} / },
    { place: 'pod', obstacle: whyNoCluster, stray: 'a stray claim', left: /^orphan: .*\/stray/ },
  ])('with a $place', ({ place, obstacle, stray, left }) => {
    test('the end of its link or of itself is survived', async ({ skip }) => {
      skip(obstacle !== undefined, obstacle);
      await expectSurvival(
        ['kill link', 'kill container'].map((fault) => plan('write', { place, first: attack(fault) })),
      );
    });

    test('the oracle sees its files, and what is left', async ({ skip }) => {
      skip(obstacle !== undefined, obstacle);
      await expectBreaches(place, [
        ['write', 'a cut file', /^half-written file/],
        ['create', stray, left],
      ]);
    });
  });
});
