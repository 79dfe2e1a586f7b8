import type { Row } from './benchmark.ts';

const figure = (value: number): string => value.toFixed(Math.abs(value) < 10 ? 2 : 0);

export function judge({ ours, floor, unit, target }: Row): { target: string; ratio: string; met: boolean } {
  if (target === undefined) {
    const ratio = floor >= ours * 2 ? `${figure(floor / ours)}× faster` : `${figure(ours / floor)}×`;
    return { target: '', ratio, met: true };
  }
  if ('atMostTimes' in target) {
    const ratio = ours / floor;
    const { atMostTimes, plus = 0 } = target;
    const met = ours <= floor * atMostTimes + plus;
    return { target: `≤ ${atMostTimes}×${plus ? ` + ${plus} ${unit}` : ''}`, ratio: `${figure(ratio)}×`, met };
  }
  if ('timesFaster' in target) {
    const ratio = floor / ours;
    const met = ratio >= target.timesFaster;
    return { target: `≥ ${target.timesFaster}× faster`, ratio: `${figure(ratio)}× faster`, met };
  }
  const growth = ours - floor;
  const ratio = `${growth < 0 ? '' : '+'}${figure(growth)} ${unit}`;
  return { target: `≤ +${target.growsAtMost} ${unit}`, ratio, met: growth <= target.growsAtMost };
}

function cells(row: Row): string[] {
  const { target, ratio, met } = judge(row);
  const floor = `${figure(row.floor)} ${row.unit} (${row.floorName})`;
  return [row.name, target, `${figure(row.ours)} ${row.unit}`, floor, ratio, target && (met ? 'yes' : 'NO')];
}

/** Markdown, padded so that it also reads in a terminal. */
export function table(rows: readonly Row[]): string {
  const header = ['Benchmark', 'Target', 'Ours', 'Floor or peer', 'Ratio', 'Met'];
  const body = rows.map(cells);
  const widths = header.map((title, column) => Math.max(title.length, ...body.map((row) => row[column]?.length ?? 0)));
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

export function withFigures(page: string, part: 'leading' | 'others', figures: string): string {
  const between = new RegExp(`(?<=<!-- ${part} -->).*(?=<!-- /${part} -->)`, 's');
  if (!between.test(page)) throw new Error(`The page needs a <!-- ${part} --> and a <!-- /${part} --> comment.`);
  return page.replace(between, () => `\n${figures}\n`);
}
