import { Readable } from 'node:stream';
import { attempt, type Fallible, unwrap } from '../../core/errors/result.ts';
import { patchFile } from '../../core/run/patch-file.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';
import { print, printJson } from './terminal.ts';

type Patch = AsyncIterable<Uint8Array>;

async function* counted(patch: Patch, size: { patchBytes: number }): Patch {
  for await (const chunk of patch) {
    size.patchBytes += chunk.length;
    yield chunk;
  }
}

const printAll = (parts: AsyncIterable<string | Uint8Array>): Fallible<void> =>
  attempt(async () => {
    for await (const part of parts) await unwrap(print(part));
  });

// Base64, since a patch need not be UTF-8, and in parts, since it need not fit in a string.
async function* asJson(patch: Patch, facts: object): AsyncIterable<string> {
  const size = { patchBytes: 0 };
  yield JSON.stringify({ ...facts, patchBase64: '' }).slice(0, -2);
  yield* Readable.from(counted(patch, size), { objectMode: false, encoding: 'base64' });
  yield `","patchBytes":${size.patchBytes}}\n`;
}

/** Checks `--out`, and gives what writes a patch where the flags say. `facts` go into the JSON. */
export async function patchOutput(args: Arguments): Promise<(patch: Patch, facts: object) => Fallible<void>> {
  const out = args.value('out');
  const json = args.has('json');
  if (out === undefined) return (patch, facts) => printAll(json ? asJson(patch, facts) : patch);
  const write = await unwrap(patchFile(out).mapErr(({ message }) => usageError(`--out is not usable. ${message}`)));
  return (patch, facts) => {
    const size = { patchBytes: 0 };
    return json ? write(counted(patch, size)).andThen(() => printJson({ ...facts, ...size, out })) : write(patch);
  };
}
