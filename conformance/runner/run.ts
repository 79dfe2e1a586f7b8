import { show } from '../support/assert.ts';
import { select } from './select.ts';
import { Suite } from './suite.ts';
import type { ConformanceOptions, ConformanceReport } from './types.ts';

/** Runs the suite with no test framework. It rejects only for bad options. */
export async function runConformance(options: ConformanceOptions): Promise<ConformanceReport> {
  const { subject, selected } = select(options);
  const suite = new Suite(subject, options);
  const results = await Promise.all(selected.map((one) => suite.run(one)));
  await suite.close().catch((error) =>
    results.push({
      id: 'suite.clean-up',
      rule: 'The sandbox that the cases shared can be destroyed.',
      checks: ['Sandbox.destroy'],
      status: 'failed',
      message: show(error),
      durationMs: 0,
    }),
  );
  const statuses = new Set(results.map(({ status }) => status));
  const conforms = statuses.has('passed') && !statuses.has('failed') && !options.signal?.aborted;
  return { provider: subject.provider.name, contract: subject.contract, conforms, results };
}
