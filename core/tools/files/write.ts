import { posix } from 'node:path';
import { limits } from '../../../spec/limits.ts';
import { type Fallible, unwrap, whenMissing } from '../../support/errors/result.ts';
import type { WriteFileToolInput } from '../../support/generated/types.ts';
import { isWithin, under } from '../../support/paths.ts';
import type { Call } from '../call.ts';
import { type Outcome, writing } from '../hooks.ts';
import { count } from '../output.ts';
import { locateForWriting } from '../paths.ts';
import { withEndings } from './endings.ts';
import { rewrite, untilDone } from './rewrite.ts';
import { bytesFor, contentOf, textFile } from './text-file.ts';

const isWhole = (old: Uint8Array): boolean => old.length <= limits.editedFileBytes;

/** The text with the line ends and the byte order mark of the file that it replaces. */
function inFormOf(name: string, old: Uint8Array, text: string): Buffer {
  // The start of a large file may end within a character.
  const file = textFile(name, isWhole(old) ? old : old.subarray(0, old.findLastIndex((byte) => byte < 0x80) + 1));
  const body = bytesFor(file, file.mark ? text.replace(/^\ufeff/, '') : text);
  if (!file.body.includes('\r\n')) return contentOf({ ...file, body });
  const usual = file.body[file.body.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  return contentOf({ ...file, body: withEndings(body, file.body, usual) });
}

export async function writeFile(call: Call, { path: given, content }: WriteFileToolInput): Promise<string> {
  const { sandbox, root, signal } = call;
  const read = (path: string): Fallible<Uint8Array | undefined> =>
    sandbox.readFile({ path, length: limits.editedFileBytes + 1, signal }).orElse(whenMissing(undefined));
  // This saves a round trip. The answer is dropped unless the path proves to be inside the root.
  const early = isWithin(posix.resolve(root, given), root) ? read(under(root, given)) : undefined;
  const { path, name } = await locateForWriting(call, given);

  const write = async (isFirst: boolean): Promise<Outcome | undefined> => {
    const before = await unwrap((isFirst && early) || read(path));
    const after = before ? inFormOf(name, before, content) : Buffer.from(content);
    // No tool can be in the middle of editing a file that is too large for it.
    if (before && !isWhole(before)) await unwrap(sandbox.writeFile({ path, content: after, signal }));
    else if (!(await rewrite(sandbox, { path, before, after, signal }))) return undefined;
    return { text: `${before ? 'Replaced' : 'Created'} ${name} (${count(after.length, 'byte')}).`, files: [path] };
  };
  return writing(call, [path], () => untilDone(name, signal, write));
}
