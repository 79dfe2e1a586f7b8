import type { HarnessV1SandboxProvider } from '@ai-sdk/harness';
import type { SandboxProvider } from '@tanstack/ai-sandbox';
import type { Provider } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { basicCommands } from '../cases/basic-commands.ts';
import { basicSandboxes } from '../cases/basic-sandboxes.ts';
import { cases } from '../cases/index.ts';
import type { ConformanceReport, Offers } from '../runner/types.ts';
import { harnessTerms } from './ai-sdk/terms.ts';
import { tanStackTerms } from './tanstack/terms.ts';
import type { Terms } from './terms.ts';

/** A provider as the suite calls it, and what it answers for. */
export interface Subject extends Partial<Pick<Terms, 'advised' | 'needsPosix'>> {
  readonly provider: Provider;
  readonly contract: ConformanceReport['contract'];
  readonly cases: readonly Case[];
  readonly offers?: Offers;
  /** Why a case does not bind it. */
  excuse?(id: string): string | undefined;
}

/** Sandbay's providers pass stricter cases than the basic ones, so only other frameworks' run those. */
export const foreignCases: readonly Case[] = [...basicSandboxes, ...basicCommands, ...cases];

const hasMethods = (value: unknown, ...names: string[]): boolean =>
  names.every((name) => name in Object(value) && typeof Reflect.get(Object(value), name) === 'function');

const isHarness = (value: unknown): value is HarnessV1SandboxProvider => hasMethods(value, 'createSession');
const isTanStack = (value: unknown): value is SandboxProvider => hasMethods(value, 'create', 'capabilities');
const isSandbay = (value: unknown): value is Provider => hasMethods(value, 'create');

export const isProvider = (value: unknown): value is Provider | HarnessV1SandboxProvider | SandboxProvider =>
  isHarness(value) || isSandbay(value);

// Only listed cases bind it, so that a case added for Sandbay's rules never fails someone who did not promise them.
const foreign = ({ promised, advised, excuses, ...terms }: Terms): Subject => ({
  ...terms,
  advised,
  cases: foreignCases,
  excuse: (id) =>
    excuses[id] ??
    (promised.includes(id) || advised.includes(id) ? undefined : 'Its framework’s contract does not promise this.'),
});

export function subjectOf(provider: unknown): Subject | undefined {
  if (isHarness(provider)) return foreign(harnessTerms(provider));
  if (isTanStack(provider)) return foreign(tanStackTerms(provider));
  return isSandbay(provider) ? { provider, contract: 'sandbay', cases } : undefined;
}
