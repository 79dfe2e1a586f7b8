import type { Row } from './benchmark.ts';

/** The ten figures that a user would choose by. */
const names = [
  'Isolated: create to first result',
  'Isolated: run `true`',
  'Idle memory per sandbox: `native`',
  'Layered fork to first result, 103,000 files',
  'A second `sandbay run`, to the program’s start',
  'Repeated `changes()`, 30,000 files',
  'Gateway: download 256 MiB, HTTPS',
  'SSH at 20 ms: run `true`',
  'Container: run `true`',
  'Kubernetes: run `true`',
];

export function splitLeading(rows: readonly Row[]): { leading: Row[]; others: Row[] } {
  const leading = names.flatMap((name) => rows.find((row) => row.name === name) ?? []);
  return { leading, others: rows.filter((row) => !leading.includes(row)) };
}
