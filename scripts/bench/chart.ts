import type { Row } from './benchmark.ts';
import { judge } from './table.ts';

const [width, labelWidth, plotWidth, rowHeight, top] = [980, 520, 330, 20, 84];

// It paints its own background, since a page's theme need not be the system's.
const style = `
text { font: 12px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 15px; font-weight: 600 } .faint { fill: #59636e }
.paper { fill: #fff } .grid { stroke: #d1d9e0 } .mark { stroke: #1f2328; stroke-width: 2 }
.met { fill: #0969da } .missed { fill: #d1570a } .untargeted { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .faint { fill: #9198a1 }
  .paper { fill: #0d1117 } .grid { stroke: #30363d } .mark { stroke: #e6edf3 }
  .met { fill: #4493f8 } .missed { fill: #f0883e } .untargeted { fill: #6e7681 }
}`;

const plain = (markdown: string): string =>
  markdown.replaceAll('`', '').replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** The largest `ours / floor` that meets the row's target. */
function bound({ target, floor }: Row): number | undefined {
  if (target && 'atMostTimes' in target) return target.atMostTimes + (target.plus ?? 0) / floor;
  if (target && 'growsAtMost' in target) return 1 + target.growsAtMost / floor;
  return target && 'timesFaster' in target ? 1 / target.timesFaster : undefined;
}

const text = (x: number, y: number, content: string, attributes = ''): string =>
  `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${content}</text>`;

const line = (x: number, from: number, to: number, kind: string): string =>
  `<line class="${kind}" x1="${x}" x2="${x}" y1="${from}" y2="${to}"/>`;

/** Each time as a multiple of its floor, on a logarithmic scale. */
export function chart(all: readonly Row[]): string {
  const rows = all.filter(({ unit }) => unit === 'ms');
  const powers = rows.flatMap((row) => [row.ours / row.floor, bound(row) ?? 1]).map(Math.log2);
  const [least, most] = [Math.floor(Math.min(-1, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const x = (ratio: number): number =>
    Math.round(labelWidth + ((Math.log2(ratio) - least) / (most - least)) * plotWidth);
  const bottom = top + rows.length * rowHeight;

  const grid = Array.from({ length: most - least + 1 }, (_, index) => least + index).flatMap((power) => {
    const label = power < 0 ? `1/${2 ** -power}` : `${2 ** power}×`;
    const labelled = text(x(2 ** power), top - 8, label, 'class="faint" text-anchor="middle"');
    return [line(x(2 ** power), top, bottom, 'grid'), ...(power % 2 === 0 ? [labelled] : [])];
  });
  const bars = rows.flatMap((row, index) => {
    const y = top + index * rowHeight;
    const { met, ratio } = judge(row);
    const [limit, end] = [bound(row), x(row.ours / row.floor)];
    const kind = limit === undefined ? 'untargeted' : met ? 'met' : 'missed';
    const label = `${plain(row.name)} <tspan class="faint">/ ${plain(row.floorName)}</tspan>`;
    return [
      text(labelWidth - 12, y + 14, label, 'text-anchor="end"'),
      `<rect class="${kind}" x="${Math.min(x(1), end)}" y="${y + 4}" width="${Math.max(1, Math.abs(end - x(1)))}" height="12"/>`,
      ...(limit === undefined ? [] : [line(x(limit), y + 2, y + 18, 'mark')]),
      text(labelWidth + plotWidth + 12, y + 14, met ? ratio : `${ratio}, missed`),
    ];
  });
  const title = 'Sandbay’s time, as a multiple of its floor or peer';
  const key = 'Further left is faster. A tick marks the target. Blue meets it, orange misses it, and grey has none.';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${bottom + 16}" role="img">`,
    `<title>${title}</title>`,
    `<style>${style}\n</style>`,
    '<rect class="paper" width="100%" height="100%" rx="6"/>',
    text(16, 28, title, 'class="title"'),
    text(16, 48, key, 'class="faint"'),
    ...grid,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
