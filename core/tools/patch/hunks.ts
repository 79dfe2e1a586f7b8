import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { explainMiss, lineList } from '../files/mismatch.ts';
import { bytesFor, joinLines, type Line, splitLines, type TextFile } from '../files/text-file.ts';
import { Finder } from './finder.ts';
import type { Hunk } from './parse.ts';

/** The index of the line at which a hunk starts. */
function place(file: TextFile, finder: Finder, hunk: Hunk, label: string, earliest: number): number {
  let anchored: number | undefined;
  for (const anchor of hunk.anchors) {
    // The change before may have had this line as context.
    anchored = finder.anchor(anchor, anchored === undefined ? earliest : anchored + 1);
    anchored ??= finder.anchor(anchor, 0, earliest);
    if (anchored !== undefined) continue;
    throw new SandboxError('NotFound', `${label}: its @@ line is not in the file. ${explainMiss(file, anchor)}`);
  }
  const old = hunk.lines.filter(({ sign }) => sign !== '+').map(({ text }) => text);
  if (old.length === 0) return anchored === undefined || hunk.atEnd ? finder.end : Math.max(anchored + 1, earliest);
  const from = Math.max(earliest, anchored ?? 0, hunk.atEnd ? finder.end - old.length : 0);
  const found = finder.all(old, from);
  const [first] = found;
  if (first !== undefined && (found.length === 1 || anchored !== undefined)) return first;
  const numbers = (starts: number[]): string => lineList(starts.map((index) => index + 1));
  if (first !== undefined) {
    const message = `${label} fits at ${numbers(found)}. Give more unchanged lines, or an earlier line after the @@.`;
    throw new SandboxError('InvalidInput', message);
  }
  const before = finder.all(old, 0);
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

  const finder = new Finder(lines, hunks);
  const parts: Line[][] = [];
  let [next, settled] = [0, 0];
  for (const [index, hunk] of hunks.entries()) {
    // Two changes may share the unchanged lines between them.
    let at = place(file, finder, hunk, `Change ${index + 1} of ${file.name}`, settled);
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
