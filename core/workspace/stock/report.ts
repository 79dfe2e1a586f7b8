import type { Extras, Stranded } from './types.ts';

/** What a script of this folder printed: records, each a kind and its fields. */
export type Report = readonly (readonly string[])[];

export const parseReport = (printed: string): Report => printed.split('\x1e').map((record) => record.split('\x1f'));

export const fieldsOf = (report: Report, kind: string): string[][] =>
  report.filter(([first]) => first === kind).map((record) => record.slice(1));

export const says = (report: Report, kind: string): boolean => fieldsOf(report, kind).length > 0;

const isCache = (name: string): boolean => /(^|\/)(__pycache__|node_modules|\.?venv|\.\w*_?cache)\//.test(name);

/** Caches come last, since a message shows only the first few. */
const namesOf = (report: Report, kind: string): string[] =>
  [...new Set(fieldsOf(report, kind).map(([name = '']) => name.replaceAll('\x01', '\n')))]
    .sort()
    .sort((one, other) => Number(isCache(one)) - Number(isCache(other)));

export const extrasOf = (report: Report, directory: string): Extras => ({
  patch: says(report, 'extras') ? `${directory}/extras.patch` : undefined,
  saved: says(report, 'extras') ? namesOf(report, 'saved') : [],
  unsaved: namesOf(report, 'unsaved'),
});

export const strandedOf = (report: Report): Stranded[] =>
  fieldsOf(report, 'stranded').map(([what = '', ...argv]) => ({ what, argv }));

/** Parts a report where those of closed sessions begin. They are found by their directories. */
export function splitClosed(report: Report): { own: Report; closed: Map<string, Report> } {
  const own: (readonly string[])[] = [];
  const closed = new Map<string, Report>();
  let current = own;
  for (const record of report) {
    if (record[0] === 'closed') {
      current = [];
      closed.set(record[1] ?? '', current);
    } else current.push(record);
  }
  return { own, closed };
}
