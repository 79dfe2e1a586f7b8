import { SandboxError } from '../../errors/sandbox-error.ts';
import { explainMiss, lineList } from '../files/mismatch.ts';
import { bytesFor, joinLines, type Line, splitLines, type TextFile, toBytes } from '../files/text-file.ts';
import type { Hunk } from './parse.ts';

// `trim` would also take 0xA0, which here is half of a character.
const withoutTrailing = (bytes: string): string => bytes.replace(/(?<![ \t])[ \t]+$/, '');
const bare = (bytes: string): string => withoutTrailing(bytes).replace(/^[ \t]+/, '');

function findAnchor(lines: readonly Line[], anchor: string, from: number): number {
  const wanted = toBytes(anchor);
  const whole = lines.findIndex(({ text }, index) => index >= from && bare(text) === wanted);
  return whole === -1 ? lines.findIndex(({ text }, index) => index >= from && text.includes(wanted)) : whole;
}

/** Where the lines occur. Spaces at the ends of lines, which models drop, count only if there is an exact match. */
function findAll(lines: readonly Line[], old: readonly string[], from: number): number[] {
  const search = (view: (text: string) => string): number[] => {
    const [present, wanted] = [lines.map(({ text }) => view(text)), old.map((text) => view(toBytes(text)))];
    return [...present.keys()].filter((at) => at >= from && wanted.every((text, n) => present[at + n] === text));
  };
  const exact = search((text) => text);
  return exact.length > 0 ? exact : search(withoutTrailing);
}

/** The index of the line at which a hunk starts. */
function place(file: TextFile, lines: readonly Line[], hunk: Hunk, label: string, earliest: number): number {
  let anchored: number | undefined;
  for (const anchor of hunk.anchors) {
    // The change before may have had this line as context.
    anchored = findAnchor(lines, anchor, anchored === undefined ? earliest : anchored + 1);
    if (anchored === -1) anchored = findAnchor(lines.slice(0, earliest), anchor, 0);
    if (anchored !== -1) continue;
    throw new SandboxError('NotFound', `${label}: its @@ line is not in the file. ${explainMiss(file, anchor)}`);
  }
  const old = hunk.lines.filter(({ sign }) => sign !== '+').map(({ text }) => text);
  if (old.length === 0) return anchored === undefined || hunk.atEnd ? lines.length : Math.max(anchored + 1, earliest);
  const from = Math.max(earliest, anchored ?? 0, hunk.atEnd ? lines.length - old.length : 0);
  const found = findAll(lines, old, from);
  const [first] = found;
  if (first !== undefined && (found.length === 1 || anchored !== undefined)) return first;
  const numbers = (starts: number[]): string => lineList(starts.map((index) => index + 1));
  if (first !== undefined) {
    const message = `${label} fits at ${numbers(found)}. Give more unchanged lines, or an earlier line after the @@.`;
    throw new SandboxError('InvalidInput', message);
  }
  const before = findAll(lines, old, 0);
  const why =
    before.length > 0
      ? `Its lines are at ${numbers(before)}, but were looked for from line ${from + 1}. Keep to the order of the file.`
      : explainMiss(file, old.join('\n'));
  throw new SandboxError('NotFound', `${label} does not fit. ${why}`);
}

export function applyHunks(file: TextFile, hunks: readonly Hunk[]): TextFile {
  const lines = splitLines(file.body);
  const unended = lines.at(-1)?.text !== '';
  if (!unended) lines.pop();
  const endingNear = (index: number): string =>
    lines[index]?.ending || lines[index - 1]?.ending || lines[index - 2]?.ending || '\n';

  const parts: Line[][] = [];
  let [next, settled] = [0, 0];
  for (const [index, hunk] of hunks.entries()) {
    // Two changes may share the unchanged lines between them.
    let at = place(file, lines, hunk, `Change ${index + 1} of ${file.name}`, settled);
    const freed: string[] = [];
    for (const { sign, text } of hunk.lines) {
      if (sign === ' ') freed.length = 0;
      else {
        parts.push(lines.slice(next, at));
        if (sign === '-') freed.push(endingNear(at));
        else parts.push([{ text: bytesFor(file, text), ending: freed.shift() ?? endingNear(Math.max(at - 1, 0)) }]);
        next = sign === '-' ? at + 1 : at;
      }
      if (sign !== '+') at += 1;
    }
    // A change of context alone only says where the next one is.
    settled = hunk.lines.every(({ sign }) => sign === ' ') ? at : next;
  }
  const result = [...parts.flat(), ...lines.slice(next)].map(({ text, ending }, index, all) => ({
    text,
    ending: unended && index === all.length - 1 ? '' : ending || endingNear(lines.length - 1),
  }));
  return { ...file, body: joinLines(result) };
}
