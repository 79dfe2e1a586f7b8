import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import { limits } from '../../../spec/limits.ts';
import { messageOf } from '../../support/errors/convert.ts';
import { unwrap } from '../../support/errors/result.ts';
import { checkAborted } from '../../support/errors/sandbox-error.ts';
import type { ToolContext } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { CappedOutput } from '../../support/streams/capped-output.ts';
import { internalsOf } from '../../workspace/internals.ts';
import { rewrite } from '../files/rewrite.ts';
import { holding } from './hold.ts';
import launch from './launch.sh.ts';
import type { Run } from './plan.ts';

/** Keeps the shims of version managers, and a user's npx, from installing what is missing. */
const env = { RUSTUP_AUTO_INSTALL: '0', GOTOOLCHAIN: 'local', COREPACK_ENABLE_NETWORK: '0', npm_config_yes: 'false' };

const tooLarge = `more than ${limits.formattedFileBytes / 2 ** 20} MiB`;

async function collect(stream: ReadableStream<Uint8Array>, bytes: number): Promise<Buffer> {
  const output = new CappedOutput(bytes);
  for await (const chunk of stream) output.add(Buffer.from(chunk));
  return output.bytes();
}

/** Gives what the formatter printed. Even after an abort, it settles only once the formatter has ended. */
async function execute(context: ToolContext, run: Run, stdin: Uint8Array | string, timeoutMs: number): Promise<Buffer> {
  const { sandbox, root, signal } = context;
  checkAborted(signal);
  const input = { argv: ['sh', '-c', launch, 'sh', ...run.argv], cwd: root, env, stdin, timeoutMs };
  // The gate has judged the command already.
  const child = await unwrap(sandbox.spawn(internalsOf(sandbox).gate ? own(input) : input));
  const kill = (): void => void child.kill({ killSignal: 'SIGKILL' });
  if (signal.aborted) kill();
  signal.addEventListener('abort', kill);
  const [{ outcome, exitCode }, stdout, stderr] = await Promise.all([
    unwrap(child.wait()),
    collect(child.stdout, 2 * limits.formattedFileBytes),
    collect(child.stderr, 1000),
  ]).finally(() => signal.removeEventListener('abort', kill));
  if (outcome === 'timedOut') throw new Error(`It did not finish within ${timeoutMs} ms.`);
  if (exitCode === 0) return stdout;
  const said = stripVTControlCharacters(stderr.toString()).trim();
  throw new Error(`${exitCode === 127 ? 'It is not installed.' : `It exited with code ${exitCode}.`} ${said}`.trim());
}

const read = async ({ sandbox }: ToolContext, path: string): Promise<Buffer> =>
  Buffer.from(await unwrap(sandbox.readFile({ path, length: limits.formattedFileBytes + 1 })));

async function readWritten(context: ToolContext, path: string): Promise<Buffer> {
  const written = await read(context, path);
  if (written.length > limits.formattedFileBytes) throw new Error(`The file has ${tooLarge}.`);
  return written;
}

function checked(result: Buffer, written: Buffer): Buffer {
  if (result.length === 0 && written.toString().trim() !== '') throw new Error('Its result was empty.');
  if (isUtf8(result) && !isUtf8(written)) throw new Error('The file is not UTF-8, and it did not keep the encoding.');
  return result;
}

async function throughStdin(context: ToolContext, path: string, run: Run, timeoutMs: number): Promise<boolean> {
  const before = await readWritten(context, path);
  const after = checked(await execute(context, run, before, timeoutMs), before);
  if (after.length > limits.formattedFileBytes) throw new Error(`Its result has ${tooLarge}.`);
  if (after.equals(before)) return false;
  if (await rewrite(context.sandbox, { path, before, after })) return true;
  throw new Error('Something else changed the file while it ran.');
}

async function inPlace(context: ToolContext, path: string, run: Run, timeoutMs: number): Promise<boolean> {
  const written = await readWritten(context, path);
  try {
    await execute(context, run, '', timeoutMs);
    return !checked(await read(context, path), written).equals(written);
  } catch (cause) {
    const left = await read(context, path).catch(() => undefined);
    const restored = left?.equals(written) ? undefined : await context.sandbox.writeFile({ path, content: written });
    if (!restored?.isErr()) throw cause;
    const message = `${messageOf(cause)} The file may be damaged, and could not be put back: ${restored.error.message}`;
    throw new Error(message, { cause });
  }
}

/** Says whether the file changed. If it throws, the file is as it was. */
export const format = (context: ToolContext, path: string, run: Run, timeoutMs: number): Promise<boolean> =>
  run.formatter.stdin
    ? throughStdin(context, path, run, timeoutMs)
    : holding(context, path, timeoutMs, () => inPlace(context, path, run, timeoutMs));
