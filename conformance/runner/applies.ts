import { type Case, operationsOf } from '../case.ts';
import type { Subject } from '../frameworks/subject.ts';
import { Inexpressible } from '../support/partly.ts';
import type { Offers } from './types.ts';

/** Why a case says nothing about a sandbox with these capabilities. One that is left open rules no case out. */
export function whyInapplicable({ when = {} }: Case, has: (capability: string) => unknown): string | undefined {
  const [name, wanted] = Object.entries(when).find(([name, wanted]) => has(name) === !wanted) ?? [];
  return name && `It applies ${wanted ? 'with' : 'without'} the \`${name}\` capability.`;
}

/** Why a framework's provider does not answer for a case. */
export function whyUnbound(one: Case, { excuse }: Pick<Subject, 'excuse'>, offers?: Offers): string | undefined {
  const missing = offers && operationsOf(one).find((operation) => offers[operation] === undefined);
  return excuse?.(one.id) ?? (missing && new Inexpressible(missing).message);
}
