import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content } from '../../../support/generated/types.ts';
import { chunkReader, forEachChunk } from '../../../support/streams/content.ts';
import type { Runner, Tool } from './runner.ts';

/** Four characters a byte must fit in one argument, which Linux caps at 128 KiB. */
const printedBytes = 16 * 1024;

/** Makes a directory that only the sandbox's user can enter. */
export const makeScratch = async (runner: Runner): Promise<string> =>
  (await runner.run({ action: 'create a temporary directory', script: 'mktemp -d' })).slice(0, -1);

/** A directory left behind costs only space, so it fails nothing. */
export const removeScratch = (runner: Runner, directory: string): Promise<unknown> =>
  runner.run({ action: 'clean up', script: 'rm -rf "$1"', args: [directory], lane: 'kill' }).catch(() => {});

/** Fills a new file on a machine whose processes have no input, and gives its size. */
export async function upload(runner: Runner, path: string, content: Content, signal?: AbortSignal): Promise<number> {
  const action = 'send a file';
  let size = 0;
  if (runner.shell.write === undefined) {
    await runner.run({ action, script: ': >"$1"', args: [path], signal });
    const print = async (chunk: Uint8Array): Promise<void> => {
      size += chunk.length;
      for (let at = 0; at < chunk.length; at += printedBytes) {
        const escapes = Array.from(chunk.subarray(at, at + printedBytes), (byte) => `\\${byte.toString(8)}`);
        await runner.run({ action, script: 'printf "$2" >>"$1"', args: [path, escapes.join('')], signal });
      }
    };
    await forEachChunk(content, print, signal);
    return size;
  }
  const source = chunkReader(content);
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const chunk = await source.read();
    if (chunk === undefined) return controller.close();
    size += chunk.length;
    controller.enqueue(Buffer.from(chunk));
  };
  signal?.addEventListener('abort', source.cancel);
  try {
    checkAborted(signal);
    await runner.shell.write(path, new ReadableStream({ pull }));
    checkAborted(signal);
    return size;
  } finally {
    signal?.removeEventListener('abort', source.cancel);
    source.cancel();
  }
}

export async function* readNatively(runner: Runner, path: string): AsyncGenerator<Uint8Array> {
  const stream = await runner.shell.read?.(path);
  if (!stream) throw new SandboxError('NotFound', `Cannot read ${path}: no such file.`);
  yield* stream;
}

/** A script's output, byte for byte. A machine that reads files natively may carry output as text. */
export async function* download(runner: Runner, tool: Tool): AsyncGenerator<Uint8Array> {
  if (runner.shell.read === undefined) return yield* runner.stream(tool);
  const scratch = await makeScratch(runner);
  try {
    const script = `exec >"$1"; shift\n${tool.script}`;
    await runner.run({ ...tool, script, args: [`${scratch}/out`, ...(tool.args ?? [])] });
    yield* readNatively(runner, `${scratch}/out`);
  } finally {
    await removeScratch(runner, scratch);
  }
}
