import { buffer } from 'node:stream/consumers';
import { limits } from '../../../../spec/limits.ts';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { LinePage, ReadFileInput, ReadLinesInput } from '../../../support/generated/types.ts';
import { countedBytes, decodePage, lastLineBytes } from '../../../support/streams/page.ts';
import type { Runner } from '../channel/runner.ts';
import { download, readNatively } from '../channel/transfer.ts';
import { flag, prelude } from './prelude.ts';

const check = `${prelude}need_content "$1"
if [ -n "$4" ]; then
  rest=$(($(size_of "$1") - $2))
  [ "$rest" -le "$4" ] || [ "\${3:-$rest}" -le "$4" ] || refuse "file too large for one read of $4 bytes. Use readStream, or read a range"
fi
`;

// `dd` only moves the position, which the next tool inherits.
const range = `exec <"$1"
[ "$2" = 0 ] || dd bs=1 skip="$2" count=0 2>/dev/null
case $3 in '') cat ;; 0) ;; *) head -c "$3" ;; esac`;

async function* read(runner: Runner, path: string, input: ReadFileInput, limit?: number): AsyncGenerator<Uint8Array> {
  const { offset = 0, length, signal } = input;
  const tool = { action: `read ${path}`, args: [path, offset, length ?? '', limit ?? ''], signal };
  if (runner.shell.read === undefined || offset > 0 || length !== undefined) {
    return yield* download(runner, { ...tool, script: check + range });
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

/** A line of figures, the head, and enough from the first line on for any page. A total that is not counted is -1. */
const page = `${prelude}need_content "$1"
[ -f "$1" ] || refuse 'invalid argument, as it is a device'
file=$1 first=$2 size=$(size_of "$1") total=-1 binary=
rest() { if [ "$first" = 1 ]; then cat; else tail -n "+$first"; fi <"$file" 2>/dev/null | head -c "$1"; }
[ -z "$4" ] || [ $(head -c 8192 "$1" | tr -cd '\\000' | wc -c) = 0 ] || binary=1
if [ -z "$binary" ] && { [ "$size" -le ${countedBytes} ] || [ $(rest 1 | wc -c) = 0 ]; }; then
  total=$(($(wc -l <"$1") + $(tail -c 1 "$1" | tr -d '\\n' | wc -c)))
fi
echo $size $total $(head -c 8192 "$1" | wc -c)
head -c 8192 "$1"
[ -n "$binary" ] || rest "$3"`;

export async function readLines(runner: Runner, path: string, input: ReadLinesInput): Promise<LinePage> {
  const { offset = 1, limit = Number.POSITIVE_INFINITY, signal } = input;
  const most = limits.pageBytes - 1 + lastLineBytes;
  const args = [path, offset, most, flag(input.textOnly)];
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
