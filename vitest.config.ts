import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{spec,codegen,core,bindings,conformance,scripts,docs}/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most tests wait on other processes, so one worker a core would leave the cores idle.
    maxWorkers: 3,
  },
});
