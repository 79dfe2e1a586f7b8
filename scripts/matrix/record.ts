import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CaseResult } from '../../conformance/runner/types.ts';

export type Outcome = Pick<CaseResult, 'id' | 'status' | 'message'>;

/** A column's last run. Cases with one verdict share an entry, their ids apart by spaces. */
export interface Run {
  readonly version?: string | undefined;
  readonly verdicts: readonly (Omit<Outcome, 'id'> & { readonly ids: string })[];
}

export type Runs = Readonly<Record<string, Run | undefined>>;

export const recordFile = join(import.meta.dirname, 'results.json');
export const pageFile = join(import.meta.dirname, '../../docs/matrix.md');

export const readRuns = (): Runs => JSON.parse(readFileSync(recordFile, 'utf8')).runs;

export const toVerdicts = (results: readonly Outcome[]): Run['verdicts'] =>
  [...Map.groupBy(results, ({ status, message }) => `${status} ${message}`).values()].flatMap((alike) =>
    alike.slice(0, 1).map(({ status, message }) => ({ status, message, ids: alike.map(({ id }) => id).join(' ') })),
  );

export const outcomesOf = ({ verdicts }: Run): Outcome[] =>
  verdicts
    .flatMap(({ ids, ...verdict }) => ids.split(' ').map((id) => ({ id, ...verdict })))
    .toSorted((a, b) => (a.id < b.id ? -1 : 1));
