import { whyUnbound } from './applies.ts';
import { select } from './select.ts';
import { Suite } from './suite.ts';
import type { ConformanceOptions } from './types.ts';

/** Declares a vitest test for each case that can apply. Await it at the top of a test file: only this call loads vitest. */
export async function describeConformance(options: ConformanceOptions): Promise<void> {
  const { subject, selected } = select(options);
  const { afterAll, describe, it } = await import('vitest');
  // The suite keeps the time limits, so that waiting for a turn does not count.
  const noLimit = 0;
  describe(`${subject.provider.name} conforms`, () => {
    const suite = new Suite(subject, options);
    afterAll(() => suite.close(), noLimit);
    const cases = selected.filter((one) => !whyUnbound(one, subject, options.offers ?? subject.offers));
    const reasons: string[] = [];
    afterAll(() => {
      if (reasons.length === cases.length)
        throw new Error(`Every case was skipped. ${[...new Set(reasons)].join(' ')}`);
    });
    for (const one of cases) {
      it(`${one.id}: ${one.rule}`, { concurrent: true, timeout: noLimit }, async ({ skip, annotate }) => {
        const { status, message = '' } = await suite.run(one);
        if (status === 'failed') throw new Error(message);
        if (status === 'skipped') {
          reasons.push(message);
          skip(message);
        }
        if (status === 'knownFailure') await annotate(`Known failure: ${message}`, 'warning');
        if (status === 'warning') await annotate(message, 'warning');
      });
    }
  });
}
