import { Readable } from 'node:stream';
import { okAsync } from 'neverthrow';
import { attempt, type Fallible, patchFile, unwrap } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';
import { print, printJson } from './terminal.ts';

type Patch = AsyncIterable<Uint8Array>;

interface Size {
  patchBytes: number;
}

async function* counted(patch: Patch | Iterable<Uint8Array>, size: Size): Patch {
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
async function* asJson(patch: Patch, facts: object, size: Size): AsyncIterable<string> {
  yield JSON.stringify({ ...facts, patchBase64: '' }).slice(0, -2);
  yield* Readable.from(patch, { objectMode: false, encoding: 'base64' });
  yield `","patchBytes":${size.patchBytes}}\n`;
}

interface PatchOutput extends Size {
  /** `facts` go into the JSON. With no patch, the file of `--out` stays as it is. */
  write(patch: Patch | undefined, facts: object): Fallible<void>;
}

/** Checks `--out`, and gives what writes a patch where the flags say. */
export async function patchOutput(args: Arguments): Promise<PatchOutput> {
  const out = args.value('out');
  const json = args.has('json');
  const toFile =
    out !== undefined &&
    (await unwrap(patchFile(out).mapErr(({ message }) => usageError(`--out is not usable. ${message}`))));
  const output: PatchOutput = {
    patchBytes: 0,
    write(given, facts) {
      const patch = counted(given ?? [], output);
      if (!toFile || !given) return printAll(json ? asJson(patch, facts, output) : patch);
      return toFile(patch).andThen(() =>
        json ? printJson({ ...facts, patchBytes: output.patchBytes, out }) : okAsync(),
      );
    },
  };
  return output;
}
