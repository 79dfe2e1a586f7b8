import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { cutLine } from '../output.ts';

export interface Hunk {
  /** Lines to pass, one after another, before the change is looked for. */
  readonly anchors: string[];
  readonly lines: { readonly sign: string; readonly text: string }[];
  atEnd: boolean;
}

export type Section =
  | { readonly kind: 'Add'; readonly path: string; readonly content: string }
  | { readonly kind: 'Delete'; readonly path: string }
  | { readonly kind: 'Update'; readonly path: string; readonly moveTo: string | undefined; readonly hunks: Hunk[] };

interface Row {
  readonly text: string;
  readonly number: number;
}

const header = /^\*\*\* (Add|Update|Delete) File: *(\S.*?)\s*$/;

const malformed = ({ text, number }: Row, expected: string): SandboxError =>
  new SandboxError(
    'InvalidInput',
    `Line ${number} of the patch must ${expected}, but is ${JSON.stringify(cutLine(text, 200))}. No file was changed.`,
  );

function hunksOf(rows: readonly Row[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const row of rows) {
    const opens = row.text.startsWith('@@');
    let hunk = hunks.at(-1);
    if (hunk === undefined && row.text === '') continue;
    if (hunk === undefined || (opens && hunk.lines.length > 0)) {
      hunk = { anchors: [], lines: [], atEnd: false };
      hunks.push(hunk);
    }
    // Models also write git's ranges here, and get their numbers wrong.
    const anchor = opens && row.text.replace(/^@@( -[\d,]+ \+[\d,]+ @@)?/, '').trim();
    if (anchor) hunk.anchors.push(anchor);
    if (opens) continue;
    if (row.text.trimEnd() === '*** End of File') hunk.atEnd = true;
    else if (/^([ +-]|$)/.test(row.text)) hunk.lines.push({ sign: row.text[0] ?? ' ', text: row.text.slice(1) });
    else throw malformed(row, 'start with a space, "-", "+" or "@@"');
  }
  return hunks;
}

function sectionOf(head: Row, all: readonly Row[]): Section {
  const [, kind, path = ''] = header.exec(head.text) ?? [];
  const rows = all.slice(0, all.findLastIndex(({ text }) => text !== '') + 1);
  if (kind === 'Delete') {
    const extra = rows.find(({ text }) => !text.startsWith('-'));
    if (extra) throw malformed(extra, 'start the next file, since a deletion has no lines');
    return { kind, path };
  }
  if (kind === 'Add') {
    const stray = rows.find(({ text }) => !/^(\+|$)/.test(text));
    if (stray) throw malformed(stray, 'start with "+", as each line of a new file does');
    return { kind, path, content: rows.map(({ text }) => `${text.slice(1)}\n`).join('') };
  }
  const moveTo = /^\*\*\* Move to: *(\S.*?)\s*$/.exec(rows[0]?.text ?? '')?.[1];
  const hunks = hunksOf(rows.slice(moveTo ? 1 : 0)).filter(({ lines }) => lines.length > 0);
  if (moveTo || hunks.some(({ lines }) => lines.some(({ sign }) => sign !== ' '))) {
    return { kind: 'Update', path, moveTo, hunks };
  }
  throw malformed(head, 'be followed by "*** Move to:", or by lines that start with "-" or "+"');
}

export function parsePatch(patch: string): Section[] {
  const all = patch.split(/\r?\n/).map((text, index) => ({ text, number: index + 1 }));
  const filled = all.filter(({ text }) => text.trim() !== '');
  const [first = { text: '', number: 1 }, second = first] = filled;
  const last = filled.at(-1) ?? first;
  if (first.text.trim() !== '*** Begin Patch') throw malformed(first, 'be "*** Begin Patch"');
  if (last.text.trim() !== '*** End Patch') throw malformed(last, 'be "*** End Patch", as it is the last');
  if (!header.test(second.text)) {
    throw malformed(second, 'be "*** Add File: ", "*** Update File: " or "*** Delete File: " and a path');
  }
  const heads = filled.filter(({ text }) => header.test(text));
  return heads.map((head, index) => sectionOf(head, all.slice(head.number, (heads[index + 1] ?? last).number - 1)));
}
