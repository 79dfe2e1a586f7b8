import { describe, expect, test } from 'vitest';
import { describePlan, faults, planOf } from './plan.ts';
import { runFaults } from './run.ts';

const job = { workers: 1, patienceMs: 45_000, deadline: Number.MAX_SAFE_INTEGER };
const plain = { provider: 'local', gateway: false, checkout: false, resumed: true, moment: 0, slack: 0 };

test('a seed and an index decide a plan, and a few indexes cover every fault', () => {
  const plans = (seed) => Array.from({ length: 11 }, (_, index) => planOf(seed, index));
  expect(plans('a')).toEqual(plans('a'));
  expect(plans('a')).not.toEqual(plans('b'));
  expect(new Set(plans('a').map(({ fault }) => fault))).toEqual(new Set(faults));
});

// The workers need Linux's namespaces.
describe.runIf(process.platform === 'linux')('in namespaces of its own', { timeout: 240_000 }, () => {
  test('one fault of each kind strikes, and is survived', async () => {
    const plans = [
      { fault: 'kill caller', operation: 'write', moment: 0.4 },
      { fault: 'kill host', operation: 'write', moment: 0.4 },
      { fault: 'full disk', operation: 'write' },
      { fault: 'host descriptors', operation: 'write' },
      { fault: 'caller descriptors', operation: 'create' },
      { fault: 'race', operation: 'create', rival: 'create' },
      { fault: 'kill gateway', operation: 'configure', provider: 'native', gateway: true, moment: 0.5 },
      { fault: 'kill sshd', operation: 'exec', provider: 'ssh', moment: 0.3 },
    ].map((plan, index) => ({ ...plain, ...plan, index }));
    // A busy machine can make a fault come too late, so those that missed get further rounds.
    let waiting = plans;
    for (let round = 0; round < 5 && waiting.length > 0; round += 1) {
      const outcomes = await runFaults({ ...job, plans: waiting });
      expect(outcomes.flatMap(({ plan, violation }) => (violation ? [describePlan(plan), violation] : []))).toEqual([]);
      waiting = waiting.filter(({ index }) => !outcomes.some(({ plan, struck }) => struck && plan.index === index));
    }
    expect(waiting.map(describePlan)).toEqual([]);
  });

  test('the oracle names each wrong outcome', async () => {
    const program = `${import.meta.dirname}/fixtures/meddling-worker.ts`;
    const plans = ['write', 'write', 'changes', 'create', 'create', 'create'].map((operation, index) => {
      return { ...plain, operation, index, checkout: operation === 'changes' };
    });
    const outcomes = await runFaults({ ...job, plans, program });
    const breaches = outcomes.map(({ violation }) => violation?.split(':')[0]);
    expect(breaches).toEqual(['lost write', 'half-written file', 'wrong patch', 'unrecoverable', 'orphan', 'hang']);
  });
});
