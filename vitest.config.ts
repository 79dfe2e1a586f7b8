import { relative } from 'node:path';
import { defaultExclude, defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { quickStart } from './scripts/fixtures/quick-start.ts';
import { thorough, thoroughTag } from './scripts/fixtures/thorough.ts';

const long = [
  ...['conformance', 'agents', 'remote', 'install', 'examples', 'coder', 'demo', 'faults', 'broken'],
  ...['writing-a-provider', 'real-projects', 'cli/sync', 'cli/isolation', 'package/bundle', 'ensure'],
];

function urgency({ moduleId }: TestSpecification): number {
  // These share a cluster, which ends a moment after its last user. One after another, they start it only once.
  if (relative(import.meta.dirname, moduleId).includes('kubernetes')) return 2;
  return Number(long.some((name) => moduleId.endsWith(`/${name}.test.ts`)));
}

/** With no earlier run to go by, vitest starts with the largest files, and the longest ones here are small. */
class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => urgency(b) - urgency(a));
  }
}

/** Starting a process for a file costs most of a second, so only these get one of their own. */
const alone = [
  // They watch their process: its warnings, errors, memory or children. Or they mock a module.
  'bindings/{ai-sdk/foreign-provider,effect/provider,other-users}.test.ts',
  'core/{runs/doctor/checks,gateway/gateway,places/custom/define-provider,supervisor/copies/forks}.test.ts',
  'core/{workspace/saved/saved,support/validation/guard,workspace/unread}.test.ts',
  'core/machine/host/{client/hostile-host,processes/*}.test.ts',
  'scripts/{load,lost-work}/*.test.ts',
  // They leave calls that hang, or links that try to reconnect.
  'conformance/{broken,frameworks/published,runner/run}.test.ts',
  'core/places/{coder,link,ssh,ssh2}/**/*.test.ts',
];

/** `npm test` has no time for these, so only `npm run test:all` runs them. */
const slow = [
  // They repeat, on another machine or through another way in, what the others prove.
  'bindings/{copies,cli/agents,cli/conformance,cli/remote,effect/file-system/agreement}.test.ts',
  'conformance/frameworks/subject.test.ts',
  'core/{places/coder,places/launcher,machine/shell}/conformance.test.ts',
  'core/places/ssh/agents.test.ts',
  // Short forms of the fault run and the lost-work run.
  'scripts/{faults/faults,lost-work/lost-work}.test.ts',
  // Long trials of one thing each.
  'codegen/bindings/shim.test.ts',
  'core/{supervisor/confine/crowded-system,workspace/publish/rivals}.test.ts',
];
const leftOut = [...defaultExclude, ...(thorough ? [] : slow)];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'alone', include: alone, exclude: leftOut } },
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['{spec,codegen,core,bindings,conformance,scripts,docs}/**/*.test.ts'],
          exclude: [...leftOut, ...alone],
          isolate: false,
          setupFiles: ['scripts/fixtures/fresh-start.ts'],
        },
      },
    ],
    tags: [thoroughTag],
    execArgv: quickStart,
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
