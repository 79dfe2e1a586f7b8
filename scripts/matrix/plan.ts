import { err, ok, type Result } from 'neverthrow';
import { matches } from '../../conformance/runner/select.ts';
import { columns, idsOf } from './columns.ts';

const isColumn = (column: string, name: string): boolean => column === name || column.split('/').includes(name);
const namesColumn = (name: string): boolean => columns.some((column) => isColumn(column, name));
const namesCase = (name: string): boolean => columns.flatMap(idsOf).some((id) => matches(id, name));

/** The cases to run, by column. With no column named, all columns run, and likewise for cases. */
export function plan(names: readonly string[]): Result<Map<string, string[]>, string> {
  const unknown = names.find((name) => !namesColumn(name) && !namesCase(name));
  if (unknown !== undefined) {
    const choices = 'a case, a group of cases, or any of these columns, or either half of one';
    return err(`Nothing is named "${unknown}". Give ${choices}: ${columns.join(', ')}.`);
  }
  const [ofColumns, ofCases] = [names.filter(namesColumn), names.filter((name) => !namesColumn(name))];
  const isWanted = (id: string): boolean => ofCases.length === 0 || ofCases.some((name) => matches(id, name));
  const all = columns
    .filter((column) => ofColumns.length === 0 || ofColumns.some((name) => isColumn(column, name)))
    .map((column): [string, string[]] => [column, idsOf(column).filter(isWanted)]);
  return ok(new Map(all.filter(([, ids]) => ids.length > 0)));
}
