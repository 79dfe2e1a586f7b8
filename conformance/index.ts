export { describeConformance } from './runner/describe.ts';
export { runConformance } from './runner/run.ts';
export type { CaseResult, ConformanceOptions, ConformanceReport } from './runner/types.ts';
