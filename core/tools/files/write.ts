import { unwrap } from '../../errors/result.ts';
import type { WriteFileToolInput } from '../../generated/types.ts';
import type { Call } from '../call.ts';
import { writing } from '../hooks.ts';
import { count } from '../output.ts';
import { locateForWriting } from '../paths.ts';

export async function writeFile(call: Call, { path: given, content }: WriteFileToolInput): Promise<string> {
  const { path, name, missing } = await locateForWriting(call, given);
  return writing(call, [path], async () => {
    await unwrap(call.sandbox.writeFile({ path, content, signal: call.signal }));
    const verb = missing.length > 0 ? 'Created' : 'Replaced';
    return { text: `${verb} ${name} (${count(Buffer.byteLength(content), 'byte')}).`, files: [path] };
  });
}
