import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isLong = ({ moduleId }: TestSpecification): number =>
  Number(
    /\/(conformance|agents|remote|install|examples|coder|demo|faults|broken|writing-a-provider)\.test\.ts$/.test(
      moduleId,
    ),
  );

/** With no earlier run to go by, vitest starts with the largest files, and the longest ones here are small. */
class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    include: ['{spec,codegen,core,bindings,conformance,scripts,docs}/**/*.test.ts'],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000 } },
    // Most tests wait on other processes, so one worker a core would leave the cores idle.
    maxWorkers: 4,
    sequence: { sequencer: LongFirst },
    // Each file gets a line, and only a test that is far too slow gets one of its own.
    slowTestThreshold: 90_000,
  },
});
