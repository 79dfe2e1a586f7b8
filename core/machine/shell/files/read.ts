import { buffer } from 'node:stream/consumers';
import { limits } from '../../../../spec/limits.ts';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { LinePage, ReadFileInput, ReadLinesInput } from '../../../support/generated/types.ts';
import { countedBytes, decodePage, lastLineBytes } from '../../../support/streams/page.ts';
import type { Runner } from '../channel/runner.ts';
import { download, readNatively } from '../channel/transfer.ts';
import { flag } from '../quote.ts';
import check from './scripts/check-read.sh.ts';
import page from './scripts/page.sh.ts';
import range from './scripts/read.sh.ts';

async function* read(runner: Runner, path: string, input: ReadFileInput, limit?: number): AsyncGenerator<Uint8Array> {
  const { offset = 0, length, signal } = input;
  const tool = { action: `read ${path}`, args: [path, offset, length ?? '', limit ?? ''], signal };
  if (runner.shell.read === undefined || offset > 0 || length !== undefined) {
    return yield* download(runner, { ...tool, script: range });
  }
  await runner.run({ ...tool, script: check });
  yield* readNatively(runner, path);
}

export async function readFile(runner: Runner, path: string, input: ReadFileInput): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of read(runner, path, input, limits.wholeFileBytes)) {
    checkAborted(input.signal);
    chunks.push(chunk);
    total += chunk.length;
    if (total <= limits.wholeFileBytes) continue;
    const message = `Cannot read ${path} at once: it is over ${limits.wholeFileBytes} bytes. Use \`readStream\`, or read a range.`;
    throw new SandboxError('LimitExceeded', message);
  }
  return Buffer.concat(chunks);
}

export async function readStream(
  runner: Runner,
  path: string,
  input: ReadFileInput,
): Promise<ReadableStream<Uint8Array>> {
  const chunks = read(runner, path, input);
  // A file that cannot be read fails the call, not the stream.
  const ahead: IteratorResult<Uint8Array>[] = [await chunks.next()];
  return new ReadableStream(
    {
      pull: async (controller) => {
        const next =
          ahead.pop() ?? (await chunks.next().catch((error) => Promise.reject<never>(toSandboxError(error))));
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      cancel: () => void chunks.return(undefined).catch(() => {}),
    },
    { highWaterMark: 0 },
  );
}

export async function readLines(runner: Runner, path: string, input: ReadLinesInput): Promise<LinePage> {
  const { offset = 1, limit = Number.POSITIVE_INFINITY, signal } = input;
  const most = limits.pageBytes - 1 + lastLineBytes;
  const args = [path, offset, most, flag(input.textOnly), countedBytes];
  const answer = await buffer(download(runner, { action: `read ${path}`, script: page, args, signal }));
  const headStart = answer.indexOf('\n') + 1;
  const [size = 0, total = 0, headBytes = 0] = answer.toString('utf8', 0, headStart).split(' ').map(Number);
  const body = answer.subarray(headStart + headBytes);
  let [count, lastLine, position] = [0, 0, 0];
  for (; count < limit && position < Math.min(body.length, limits.pageBytes); count += 1) {
    lastLine = position;
    position = body.indexOf('\n', position) + 1 || body.length;
  }
  const last = offset - 1 + count;
  const endsFile = total >= 0 ? last >= total : count > 0 && position === body.length && body.length < most;
  return {
    ...decodePage(body.subarray(0, position), { count, lastLine, startsFile: offset === 1 }),
    total: endsFile ? (total >= 0 ? total : last) : undefined,
    size,
    head: answer.subarray(headStart, headStart + headBytes),
  };
}
