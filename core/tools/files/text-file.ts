import { isAscii, isUtf8 } from 'node:buffer';
import { limits } from '../../../spec/limits.ts';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Call } from '../call.ts';
import type { Located } from '../paths.ts';
import { isIso2022 } from './characters.ts';
import { notText } from './kind.ts';

/** A file under edit. Its strings hold one character for each byte, so what is not touched cannot change. */
export interface TextFile {
  readonly name: string;
  /** Its byte order mark, or nothing. */
  readonly mark: string;
  readonly body: string;
  readonly utf8: boolean;
}

export interface Line {
  readonly text: string;
  /** Empty for a last line that has none. */
  readonly ending: string;
}

export const toBytes = (text: string): string => Buffer.from(text).toString('latin1');
export const fromBytes = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();
export const contentOf = ({ mark, body }: TextFile): Buffer => Buffer.from(mark + body, 'latin1');

/** Like `split`, it gives one more line than there are breaks. */
export const splitLines = (body: string): Line[] =>
  body.split('\n').map((text, index, all) => {
    if (index === all.length - 1) return { text, ending: '' };
    return text.endsWith('\r') ? { text: text.slice(0, -1), ending: '\r\n' } : { text, ending: '\n' };
  });

export const joinLines = (lines: readonly Line[]): string => lines.map(({ text, ending }) => text + ending).join('');

const cannotEdit = (name: string, why: string): SandboxError =>
  new SandboxError('Unsupported', `Cannot edit ${name}: ${why}. Change it with bash.`);

export function textFile(name: string, content: Uint8Array): TextFile {
  const kind = notText(content.subarray(0, 8192));
  if (kind) throw cannotEdit(name, `it is ${kind}`);
  const whole = Buffer.from(content).toString('latin1');
  if (whole.includes('\r') && !whole.includes('\n')) throw cannotEdit(name, 'its lines end with a lone CR');
  const mark = whole.startsWith('\xef\xbb\xbf') ? whole.slice(0, 3) : '';
  return { name, mark, body: whole.slice(mark.length), utf8: isUtf8(content) && !isIso2022(whole) };
}

export async function readTextFile({ sandbox, signal }: Call, { path, name }: Located): Promise<TextFile> {
  const content = await unwrap(sandbox.readFile({ path, length: limits.editedFileBytes + 1, signal }));
  if (content.length <= limits.editedFileBytes) return textFile(name, content);
  const message = `Cannot edit ${name}: it is larger than ${limits.editedFileBytes / 2 ** 20} MiB. Change it with bash.`;
  throw new SandboxError('LimitExceeded', message);
}

/** The bytes of a text that goes into the file. */
export function bytesFor(file: TextFile, text: string): string {
  if (file.utf8 || isAscii(Buffer.from(text))) return toBytes(text);
  throw cannotEdit(file.name, 'it is not UTF-8, so only ASCII can be put in without mixing two encodings');
}
