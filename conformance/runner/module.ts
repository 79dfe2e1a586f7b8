import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SandboxError } from '../../core/index.ts';
import { isProvider } from '../frameworks/subject.ts';
import { Mismatch, promptly, show } from '../support/assert.ts';
import { Inexpressible } from '../support/partly.ts';
import { runConformance } from './run.ts';
import { CaseOver } from './scope.ts';
import type { CaseResult, ConformanceOptions, ConformanceReport } from './types.ts';

const loadLimitMs = 60_000;

async function load(path: string): Promise<ConformanceOptions['provider']> {
  const refusal = (problem: string): SandboxError =>
    new SandboxError('InvalidInput', `Cannot check ${path}. ${problem}`);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw refusal('There is no such file. Name a module whose default export is a provider.');
  }
  const loading = import(pathToFileURL(resolve(path)).href).then((module): unknown => module.default);
  const exported = await promptly('Loading it', loading, loadLimitMs).catch((error) => {
    const needsLoader = /^ERR_(UNKNOWN_FILE_EXTENSION|UNSUPPORTED_.*TYPE)/.test(error?.code);
    const remedy = needsLoader ? '\nCompile it, or set NODE_OPTIONS="--import tsx".' : '';
    throw refusal(`It failed to load: ${show(error)}${remedy}`);
  });
  if (isProvider(exported)) return exported;
  if (exported === undefined) throw refusal('It has no default export. Add `export default` with your provider.');
  if (typeof exported === 'function') throw refusal('Its default export is a function. Export the provider it makes.');
  throw refusal('Its default export has neither `create` (Sandbay, TanStack) nor `createSession` (the AI SDK).');
}

/** Judges a module's default export. It takes over the process's uncaught errors, so it is for the command alone. */
export async function checkModule(
  path: string,
  options: Omit<ConformanceOptions, 'provider'>,
): Promise<ConformanceReport> {
  const uncaught = new Set<string>();
  // A crash would leave sandboxes behind, and lose the report.
  process.on('uncaughtException', (error) => {
    const fromCase = [CaseOver, Mismatch, Inexpressible].some((kind) => error instanceof kind);
    if (!fromCase) uncaught.add(show(error));
  });
  const report = await runConformance({ ...options, provider: await load(path) });
  if (uncaught.size === 0) return report;
  const crash: CaseResult = {
    id: 'suite.uncaught',
    rule: 'The provider throws nothing that would crash its caller.',
    checks: ['Provider.create'],
    status: 'failed',
    message: [...uncaught].join('\n'),
    durationMs: 0,
  };
  return { ...report, conforms: false, results: [...report.results, crash] };
}
