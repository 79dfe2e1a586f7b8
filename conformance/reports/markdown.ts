import type { CaseResult } from '../runner/types.ts';
import { isFault, labels, printable } from './text.ts';

type Outcome = Pick<CaseResult, 'id' | 'status' | 'message'>;

export interface Column {
  readonly title: string;
  readonly results: readonly Outcome[];
}

const groupOf = ({ id }: Outcome): string => id.split('.')[0] ?? id;
const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |\n`;
const plain = (text: string): string =>
  printable(text)
    .replace(/[\\|`<*_[&~]/g, '\\$&')
    .replaceAll('\n', ' ');
const table = (head: readonly string[], rows: readonly (readonly string[])[]): string =>
  [head, head.map(() => '---'), ...rows].map(row).join('');
const section = (title: string, head: readonly string[], rows: readonly (readonly string[])[]): string =>
  rows.length > 0 ? `\n## ${title}\n\n${table(head, rows)}` : '';

function score(results: readonly Outcome[]): string {
  const passed = results.filter(({ status }) => status === 'passed').length;
  const faults = results.filter(isFault).length;
  if (passed + faults === 0) return '–';
  return faults > 0 ? `**${passed}/${passed + faults}**` : `${passed}/${passed}`;
}

export const legend =
  'A cell gives the cases that passed, out of those that ran. It is bold if any did not pass, and – if none ran.\n';

/** A row for each group of cases. */
export function scores(columns: readonly Column[]): string {
  const groups = [...new Set(columns.flatMap(({ results }) => results.map(groupOf)))];
  return table(
    ['Group', ...columns.map(({ title }) => plain(title))],
    [
      ...groups.map((group) => [
        group,
        ...columns.map(({ results }) => score(results.filter((result) => groupOf(result) === group))),
      ]),
      ['All', ...columns.map(({ results }) => score(results))],
    ],
  );
}

/** Every fault, and every skip by its reason. `name` says which columns a row is about. */
export function details(columns: readonly Column[], name = (titles: string[]): string => titles.join(', ')): string {
  const all = columns.flatMap(({ title, results }) => results.map((result) => ({ ...result, title })));
  const faults = all
    .filter(isFault)
    .map(({ title, id, status, message = '' }) => [plain(title), id, labels[status], plain(message)]);
  const skipped = all.filter(({ status }) => status === 'skipped');
  const skips = [...Map.groupBy(skipped, ({ message = '' }) => message)].flatMap(([reason, some]) => {
    const byCase = [...Map.groupBy(some, ({ id }) => id)];
    const byPlaces = Map.groupBy(byCase, ([, places]) => name(places.map(({ title }) => title)));
    return [...byPlaces].map(([where, ids]) => [
      plain(reason.replaceAll('`', '')),
      plain(where),
      ids.map(([id]) => id).join(', '),
    ]);
  });
  return (
    section('Faults', ['Provider', 'Case', 'Verdict', 'What happened'], faults) +
    section('Skips', ['Reason', 'Where', 'Cases'], skips)
  );
}

export const toMarkdown = (columns: readonly Column[]): string => `${legend}\n${scores(columns)}${details(columns)}`;
