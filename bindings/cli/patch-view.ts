import { StringDecoder } from 'node:string_decoder';
import { escapeText, type FileStat } from '../../core/command-kit.ts';
import { columns, counted } from './terminal.ts';

const [bold, red, green, cyan] = [1, 31, 32, 36];
const hunkColours: Readonly<Record<string, number>> = { '+': green, '-': red, '@': cyan };

const paint = (text: string, colour: number | undefined): string =>
  colour && text ? `\x1b[${colour}m${text}\x1b[m` : text;

/** A patch for a terminal: its own control codes are escaped, and the only ones left are git's usual colours. */
export async function* viewOf(patch: AsyncIterable<Uint8Array>, coloured: boolean): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  let [begun, inHunk] = ['', false];
  function show(line: string): string {
    if (line.startsWith('@@')) inHunk = true;
    else if (line.startsWith('diff --git ')) inHunk = false;
    return paint(escapeText(line), coloured ? (inHunk ? hunkColours[line.charAt(0)] : bold) : undefined);
  }
  for await (const chunk of patch) {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? '';
    yield lines.map((line) => `${show(line)}\n`).join('');
  }
  yield show(begun + decoder.end());
}

const widestBar = 40;

export function statView(files: readonly FileStat[], coloured: boolean): string {
  if (files.length === 0) return '';
  const most = files.reduce((max, { insertions, deletions }) => Math.max(max, insertions + deletions), widestBar);
  const bar = (sign: string, lines: number): string => sign.repeat(Math.ceil((lines * widestBar) / most));
  const rows = files.map(({ path, kind, insertions, deletions }) => [
    path,
    `| ${kind === 'text' ? `${insertions + deletions}`.padStart(`${most}`.length) : kind} ${bar('+', insertions)}${bar('-', deletions)}`,
  ]);
  const table = columns(rows, ' ').replace(/(?<=\d )(\+*)(-*)$/gm, (plain, added: string, removed: string) =>
    coloured ? paint(added, green) + paint(removed, red) : plain,
  );
  const total = (key: 'insertions' | 'deletions'): number => files.reduce((sum, file) => sum + file[key], 0);
  return `${table} ${counted(files.length, 'file')} changed, ${counted(total('insertions'), 'insertion')}(+), ${counted(total('deletions'), 'deletion')}(-)\n`;
}
