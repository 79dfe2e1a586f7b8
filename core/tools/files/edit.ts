import type { EditFileToolInput } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { type Outcome, writing } from '../hooks.ts';
import { count } from '../output.ts';
import { locateForWriting, notFound } from '../paths.ts';
import { lineList } from './mismatch.ts';
import { replace } from './replace.ts';
import { rewrite, untilDone } from './rewrite.ts';
import { contentOf, readTextFile } from './text-file.ts';

export async function editFile(call: Call, input: EditFileToolInput): Promise<string> {
  const located = await locateForWriting(call, input.path);
  const { path, name } = located;
  if (located.missing.length > 0) throw await notFound(call, located);
  const { sandbox, signal } = call;
  const edit = async (): Promise<Outcome | undefined> => {
    const before = await readTextFile(call, located);
    const { file, lines } = replace(before, input);
    if (!(await rewrite(sandbox, { path, before: contentOf(before), after: contentOf(file), signal })))
      return undefined;
    return { text: `Replaced ${count(lines.length, 'occurrence')} in ${name}, at ${lineList(lines)}.`, files: [path] };
  };
  return writing(call, [path], () => untilDone(name, signal, edit));
}
