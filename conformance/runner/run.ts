import { show } from '../support/assert.ts';
import { selectCases } from './select.ts';
import { Suite } from './suite.ts';
import type { ConformanceOptions, ConformanceReport } from './types.ts';

/** Runs the suite with no test framework. It rejects only for bad options. */
export async function runConformance(options: ConformanceOptions): Promise<ConformanceReport> {
  const selected = selectCases(options);
  const suite = new Suite(options);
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
  return { conforms: statuses.has('passed') && !statuses.has('failed'), results };
}
