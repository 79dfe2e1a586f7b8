import { err, ok, type Result } from 'neverthrow';
import { matches } from '../../conformance/runner/select.ts';
import { columns, idsOf, versionOf } from './columns.ts';
import { type Outcome, outcomesOf, type Run, type Runs, toVerdicts } from './record.ts';

const onlyMissing = '--missing';

const isColumn = (column: string, name: string): boolean => column === name || column.split('/').includes(name);
const namesColumn = (name: string): boolean => columns.some((column) => isColumn(column, name));
const namesCase = (name: string): boolean => columns.flatMap(idsOf).some((id) => matches(id, name));

/** Results for another version of a package count for nothing. */
const recorded = (column: string, run: Run | undefined): Outcome[] =>
  run && run.version === versionOf(column) ? outcomesOf(run) : [];

/** The cases to run, by column. Named cases and missing ones add up. With neither, all run. */
export function plan(args: readonly string[], runs: Runs): Result<Map<string, string[]>, string> {
  const names = args.filter((arg) => arg !== onlyMissing);
  const unknown = names.find((name) => !namesColumn(name) && !namesCase(name));
  if (unknown !== undefined) {
    const choices = `${onlyMissing}, a case, a group of cases, or any of these columns, or either half of one`;
    return err(`Nothing is named "${unknown}". Give ${choices}: ${columns.join(', ')}.`);
  }
  const [ofColumns, ofCases] = [names.filter(namesColumn), names.filter((name) => !namesColumn(name))];
  function idsToRun(column: string): string[] {
    if (ofColumns.length > 0 && !ofColumns.some((name) => isColumn(column, name))) return [];
    if (ofColumns.length === args.length) return idsOf(column);
    const known = new Set(recorded(column, runs[column]).map(({ id }) => id));
    const isMissing = (id: string): boolean => args.includes(onlyMissing) && !known.has(id);
    return idsOf(column).filter((id) => isMissing(id) || ofCases.some((name) => matches(id, name)));
  }
  const all = columns.map((column): [string, string[]] => [column, idsToRun(column)]);
  return ok(new Map(all.filter(([, ids]) => ids.length > 0)));
}

/** A case that was to run never keeps its old result, and neither does one that the suite no longer has. */
export function renewed(
  column: string,
  earlier: Run | undefined,
  asked: readonly string[],
  fresh: readonly Outcome[],
): Run | undefined {
  const ids = idsOf(column);
  const kept = recorded(column, earlier).filter(({ id }) => ids.includes(id) && !asked.includes(id));
  const outcomes = [...kept, ...fresh].toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  return outcomes.length > 0 ? { version: versionOf(column), verdicts: toVerdicts(outcomes) } : undefined;
}
