import { limits } from '../../../spec/limits.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { EditFileToolInput } from '../../support/generated/types.ts';
import { withinCharacter } from './characters.ts';
import { withEndings } from './endings.ts';
import { explainMiss, lineList } from './mismatch.ts';
import { bytesFor, type Line, splitLines, type TextFile, toBytes } from './text-file.ts';

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

function occurrences(text: string, wanted: string, step: number): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + step)) found.push(at);
  return found;
}

/** Finds positions of the text with LF in the real one. They must be asked for in rising order. */
function positionsIn(lines: readonly Line[]): (position: number) => { offset: number; line: number } {
  let [line, start, returns] = [0, 0, 0];
  return (position) => {
    for (let next = lines[line]; next && position > start + next.text.length; next = lines[line]) {
      start += next.text.length + 1;
      returns += next.ending.length - 1;
      line += 1;
    }
    return { offset: position + returns, line };
  };
}

function checkCharacters(file: TextFile, found: readonly number[], length: number, lines: readonly Line[]): void {
  if (file.utf8) return;
  const isWithin = withinCharacter(withLf(file.body));
  const doubtful = found.filter((position) => isWithin(position) || isWithin(position + length));
  if (doubtful.length === 0) return;
  const find = positionsIn(lines);
  const where = lineList(doubtful.map((position) => find(position).line + 1));
  const message = `Cannot edit ${file.name}: it is not UTF-8, and at ${where} old_string may match a part of a character, as a backslash can in Shift-JIS. Give text that starts elsewhere, or use bash with iconv.`;
  throw new SandboxError('Unsupported', message);
}

/** Gives the file after an edit, and the line at which each replaced text started. */
export function replace(file: TextFile, input: EditFileToolInput): { file: TextFile; lines: number[] } {
  const plain = (text: string): string => withLf(file.mark ? text.replace(/^\ufeff/, '') : text);
  const [oldText, newText] = [plain(input.old_string), plain(input.new_string)];
  if (oldText === '' || oldText === newText) {
    const message =
      'old_string and new_string must differ in more than line endings or a byte order mark, which edit_file keeps.';
    throw new SandboxError('InvalidInput', message);
  }
  const wanted = toBytes(oldText);
  // Two that overlap are as ambiguous as any two, but only one of them can be replaced.
  const found = occurrences(withLf(file.body), wanted, input.replace_all ? wanted.length : 1);
  if (found.length === 0) {
    throw new SandboxError('NotFound', `old_string is not in ${file.name}. ${explainMiss(file, oldText)}`);
  }
  const lines = splitLines(file.body);
  checkCharacters(file, found, wanted.length, lines);
  const find = positionsIn(lines);
  if (found.length > 1 && !input.replace_all) {
    const where = lineList(found.map((position) => find(position).line + 1));
    const message = `old_string occurs ${found.length} times in ${file.name}, at ${where}. Add the text around the one you mean, or set replace_all.`;
    throw new SandboxError('InvalidInput', message);
  }
  const replacement = bytesFor(file, newText);
  if (file.body.length + found.length * (replacement.length - wanted.length) > limits.editedFileBytes) {
    const message = `The edit would make ${file.name} larger than ${limits.editedFileBytes / 2 ** 20} MiB. Use bash.`;
    throw new SandboxError('LimitExceeded', message);
  }
  let [body, copied] = ['', 0];
  const starts = found.map((position) => {
    const [from, to] = [find(position), find(position + wanted.length)];
    const usual = lines[to.line]?.ending || lines[to.line - 1]?.ending || '\n';
    body += file.body.slice(copied, from.offset);
    body += withEndings(replacement, file.body.slice(from.offset, to.offset), usual);
    copied = to.offset;
    return from.line + 1;
  });
  return { file: { ...file, body: body + file.body.slice(copied) }, lines: starts };
}
