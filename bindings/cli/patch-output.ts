import { type Fallible, unwrap } from '../../core/errors/result.ts';
import { patchFile } from '../../core/run/patch-file.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';
import { print, printJson } from './terminal.ts';

/** Checks `--out`, and gives what writes a patch where the flags say. `facts` go into the JSON. */
export async function patchOutput(args: Arguments): Promise<(patch: Uint8Array, facts: object) => Fallible<void>> {
  const out = args.value('out');
  const json = args.has('json');
  if (out === undefined) {
    // A patch need not be UTF-8.
    return (patch, facts) =>
      json
        ? printJson({ ...facts, patchBytes: patch.length, patchBase64: Buffer.from(patch).toString('base64') })
        : print(patch);
  }
  const write = await unwrap(patchFile(out).mapErr(({ message }) => usageError(`--out is not usable. ${message}`)));
  return (patch, facts) =>
    json ? write(patch).andThen(() => printJson({ ...facts, patchBytes: patch.length, out })) : write(patch);
}
