import { limits } from '../../../spec/limits.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { LinePage, ReadFileToolInput } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { reading } from '../hooks.ts';
import { count, cutLine, fitting, room } from '../output.ts';
import { locateExisting } from '../paths.ts';
import { notText } from './kind.ts';

const lineLength = limits.toolLineCharacters;

export const numbered = (lines: readonly string[], first: number): string[] =>
  lines.map((line, index) => `${first + index}\t${cutLine(line, lineLength)}`);

function describe(name: string, offset: number, { lines, truncated, total, size, head }: LinePage): string {
  const kind = notText(head);
  if (kind) return `[${name} is ${kind}, of ${count(size, 'byte')}. Inspect it with bash.]`;
  if (size === 0) return `[${name} is empty.]`;
  if (lines.length === 0) return `[${name} has ${count(total ?? 0, 'line')}, so line ${offset} is past its end.]`;
  const page = fitting(numbered(lines, offset));
  const visible = lines.slice(0, page.length);
  const last = offset + page.length - 1;
  const notes = [
    visible.some((line) => line.length > lineLength) &&
      `[Lines are cut at ${lineLength} characters. Read the rest with bash.]`,
    visible.some((line) => line.includes('\ufffd')) && '[\ufffd may stand for bytes that are not UTF-8.]',
    last !== total &&
      `[Lines ${offset}-${last}. There ${truncated ? 'may be' : 'are'} more: go on with offset ${last + 1}.]`,
  ];
  return [...page, ...notes.filter(Boolean)].join('\n');
}

export async function readFile(call: Call, input: ReadFileToolInput): Promise<string> {
  const { offset = 1, limit = room.lines } = input;
  const { path, name } = await locateExisting(call, input.path);
  return reading(call, path, async () => {
    const page = await call.sandbox.readLines({
      path,
      offset,
      limit: Math.min(limit, room.lines),
      textOnly: true,
      signal: call.signal,
    });
    if (page.isOk()) return describe(name, offset, page.value);
    if (page.error.code !== 'IsDirectory') throw page.error;
    throw new SandboxError('IsDirectory', `${name} is a directory. See what it holds with list_files.`);
  });
}
