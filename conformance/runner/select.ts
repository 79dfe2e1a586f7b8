import { SandboxError } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { type Subject, subjectOf } from '../frameworks/subject.ts';
import { whyInapplicable } from './applies.ts';
import type { ConformanceOptions } from './types.ts';

export const matches = (id: string, name: string): boolean => id === name || id.startsWith(`${name}.`);

function refuse(field: string, expected: string, got: unknown): never {
  throw new SandboxError('InvalidInput', `\`${field}\` must be ${expected}, but got ${JSON.stringify(got)}.`, {
    operation: 'conformance',
    details: { field },
  });
}

/** Checks the options, since a misspelt id would silently change what is proved, and gives the cases to run. */
export function select(options: ConformanceOptions): { subject: Subject; selected: readonly Case[] } {
  const { provider, filter } = options;
  const subject =
    subjectOf(provider) ?? refuse('provider', 'a provider of Sandbay’s, the AI SDK’s or TanStack’s', typeof provider);
  const { cases } = subject;
  for (const field of ['timeoutMs', 'concurrency'] as const) {
    const value = options[field] ?? 1;
    if (!Number.isInteger(value) || value < 1 || value >= 2 ** 31) refuse(field, 'a positive 32-bit integer', value);
  }
  for (const field of ['skip', 'knownFailures'] as const) {
    for (const [id, reason] of Object.entries(options[field] ?? {})) {
      if (!cases.some((one) => one.id === id)) refuse(field, 'keyed by ids of cases', id);
      if (typeof reason !== 'string' || reason === '') refuse(`${field}.${id}`, 'a reason', reason);
    }
  }
  const declared = new Map(Object.entries(options.capabilities ?? {}));
  const applicable = cases.filter((one) => !whyInapplicable(one, (name) => declared.get(name)));
  if (filter === undefined) return { subject, selected: applicable };
  if (!Array.isArray(filter) || filter.length === 0) refuse('filter', 'a list of ids or groups', filter);
  for (const name of filter) {
    if (!cases.some(({ id }) => matches(id, name))) {
      const groups = [...new Set(cases.map(({ id }) => id.split('.')[0]))].join(', ');
      refuse('filter', `a list of ids or groups (${groups})`, name);
    }
  }
  return { subject, selected: applicable.filter(({ id }) => filter.some((name) => matches(id, name))) };
}
