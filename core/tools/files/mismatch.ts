import { isAscii } from 'node:buffer';
import { fitting } from '../output.ts';
import { numbered } from './read.ts';
import { fromBytes, type TextFile } from './text-file.ts';

const words = (line: string): string[] => line.match(/[\p{L}\p{N}_]+|\S/gu) ?? [];
const squeezed = (text: string): string => text.replaceAll(/\s/g, '');

/** Where the lines start that look most like `wanted`, judged by its first few. */
function closest(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const probes = wanted
    .map((line, offset) => ({ offset, words: new Set(words(line)) }))
    .filter((probe) => probe.words.size > 0)
    .slice(0, 5);
  const sought = new Set(probes.flatMap((probe) => [...probe.words]));
  const scores = new Float64Array(lines.length);
  // A file can have millions of lines, so each is split once, and most are dismissed at that.
  for (let at = 0; at < lines.length; at += 1) {
    const all = words(lines[at] ?? '');
    if (!all.some((word) => sought.has(word))) continue;
    const present = [...new Set(all)];
    for (const probe of probes) {
      const start = at - probe.offset;
      const shared = present.filter((word) => probe.words.has(word)).length;
      if (start >= 0) scores[start] = (scores[start] ?? 0) + (2 * shared) / (probe.words.size + present.length);
    }
  }
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0.3 * probes.length ? scores.indexOf(best) : undefined;
}

/** Tells a model why its text is not in the file, or what is there instead. */
export function explainMiss(file: TextFile, text: string): string {
  if (!file.utf8 && !isAscii(Buffer.from(text))) {
    return 'The file is not UTF-8, so only ASCII text can be matched. Leave the other characters out, or use bash.';
  }
  const wanted = text.replace(/\n$/, '').split('\n');
  const content = fromBytes(file.body);
  const lines = content.split(/\r?\n/);
  const start = closest(lines, wanted);
  const reasons = [
    wanted.every((line) => /^\s*\d+\t/.test(line)) && 'Leave out the line numbers that read_file shows.',
    squeezed(content).includes(squeezed(text)) && 'Only whitespace differs: check tabs, spaces and line breaks.',
  ].filter(Boolean);
  if (start === undefined) return reasons.join(' ') || 'Nothing like it is there. Read the file again.';
  const excerpt = fitting(numbered(lines.slice(start, start + wanted.length), start + 1), { lines: 30, bytes: 8192 });
  return [[...reasons, 'The closest text is:'].join(' '), ...excerpt].join('\n');
}

export function lineList(numbers: readonly number[]): string {
  const distinct = [...new Set(numbers)];
  const more = distinct.length > 20 ? ' and more' : '';
  return `${distinct.length === 1 ? 'line' : 'lines'} ${distinct.slice(0, 20).join(', ')}${more}`;
}
