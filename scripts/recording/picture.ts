export interface Step {
  readonly typed: string;
  readonly output: string;
}

const [columns, characterWidth, lineHeight, margin] = [100, 8.45, 20, 20];

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** As a terminal breaks it. */
const wrapped = (line: string): string[] => line.match(new RegExp(`.{1,${columns}}`, 'gu')) ?? [''];

function colourOf(line: string): string {
  if (/^\+(?!\+\+)/.test(line)) return '#3fb950';
  return /^-(?!--)/.test(line) ? '#f85149' : '#9198a1';
}

/** A terminal that shows the steps. */
export function picture(steps: readonly Step[]): string {
  const lines = steps.flatMap(({ typed, output }) => [
    { text: `$ ${typed}`, colour: '#f0f6fc' },
    ...(output ? output.split('\n') : []).flatMap((line) =>
      wrapped(line).map((text) => ({ text, colour: colourOf(line) })),
    ),
  ]);
  const [width, height] = [columns * characterWidth + 2 * margin, lines.length * lineHeight + 2 * margin];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 ${width} ${height}" width="${width}" xml:space="preserve" font-family="ui-monospace, Menlo, Consolas, monospace" font-size="14">`,
    '<title>A session of the sandbay command</title>',
    '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
    ...lines.map(
      ({ text, colour }, row) =>
        `<text x="${margin}" y="${margin + 14 + row * lineHeight}" fill="${colour}">${escaped(text)}</text>`,
    ),
    '</svg>\n',
  ].join('\n');
}
