import { unwrap } from '../../errors/result.ts';
import type { EditFileToolInput } from '../../generated/types.ts';
import type { Call } from '../call.ts';
import { writing } from '../hooks.ts';
import { count } from '../output.ts';
import { locateForWriting, notFound } from '../paths.ts';
import { lineList } from './mismatch.ts';
import { replace } from './replace.ts';
import { contentOf, readTextFile } from './text-file.ts';

export async function editFile(call: Call, input: EditFileToolInput): Promise<string> {
  const located = await locateForWriting(call, input.path);
  const { path, name } = located;
  if (located.missing.length > 0) throw notFound(name);
  return writing(call, [path], async () => {
    const { file, lines } = replace(await readTextFile(call, located), input);
    await unwrap(call.sandbox.writeFile({ path, content: contentOf(file), signal: call.signal }));
    return { text: `Replaced ${count(lines.length, 'occurrence')} in ${name}, at ${lineList(lines)}.`, files: [path] };
  });
}
