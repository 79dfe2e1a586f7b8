import type { KnipConfig } from 'knip';

// `knip --production` reads only the patterns that end in `!`, and so finds what nothing but tests and scripts use.
export default (({ production }) => ({
  entry: [
    'bindings/*/{index,mapping}.ts!',
    'core/**/program/main.ts!',
    'codegen/generate.ts!',
    // Many of these are programs, which are started by their paths.
    '{scripts,**/fixtures}/**/*.{ts,js,cjs}',
  ],
  project: ['**/*.{ts,js,cjs}!', '!**/fixtures/**!', '!scripts/**!'],
  // A file may export a part of itself for a test to reach.
  ignoreExportsUsedInFile: production || { interface: true, type: true },
  ignoreIssues: { '**/{generated/*,*.generated}.ts': ['exports', 'types'] },
  ignoreDependencies: [
    // The examples in the docs import these.
    '@ai-sdk/tui',
    '@opentelemetry/sdk-trace-base',
    // The package's test runs it as `attw`.
    '@arethetypeswrong/cli',
  ],
  // The programs that Sandbay runs come from the system.
  exclude: ['binaries'],
})) satisfies KnipConfig;
