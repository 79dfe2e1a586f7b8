import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible } from '../errors/result.ts';
import { checkAborted, SandboxError } from '../errors/sandbox-error.ts';
import type { Machine, ReadFileInput, Sandbox, WriteFileInput } from '../generated/types.ts';
import { sandboxHandle } from '../sandbox/sandbox.ts';
import { endMarked, run } from './run.ts';
import { inScratch, type Shell, tool, upload } from './shell.ts';
import { newMarker } from './sweep.ts';

const lacking = (): Fallible<never> =>
  errAsync(new SandboxError('Unsupported', 'This sandbox only runs commands, and reads, replaces and removes files.'));

// biome-ignore format: a list of names
const absent = {
  readLines: lacking, stat: lacking, checkAccess: lacking, listDirectory: lacking, makeDirectory: lacking,
  makeTemporary: lacking, copy: lacking, rename: lacking, symlink: lacking, hardLink: lacking, readLink: lacking,
  realpath: lacking, setAttributes: lacking, openDescriptor: lacking, readDescriptor: lacking,
  writeDescriptor: lacking, truncateDescriptor: lacking, statDescriptor: lacking, syncDescriptor: lacking,
  closeDescriptor: lacking, listProcesses: lacking, killProcess: lacking, start: lacking, follow: lacking,
  writeStdin: lacking, isProcessRunning: lacking, setProcessDetached: lacking, awaitSilence: lacking,
  watchChanges: lacking, isListening: lacking, connect: lacking, listen: lacking, accept: lacking, unlisten: lacking,
};

const replace = `[ ! -d "$1" ] || { echo 'Is a directory' >&2; exit 1; }
mkdir -p "$(dirname "$1")"; next=$(dirname "$1")/.$3; trap 'rm -f "$next"' EXIT
[ ! -f "$1" ] || cp -p "$1" "$next"; cat "$2" >"$next"; mv -f "$next" "$1"`;

/** As much of a sandbox as a checkout needs. It owns only the processes that it starts. */
export function checkoutSandbox(shell: Shell, provider: string, id: string, root: string): Sandbox {
  const owner = newMarker();
  const closed = new AbortController();
  const whileOpen = <T>(work: () => Promise<T>): Fallible<T> =>
    attempt(() => closed.signal.throwIfAborted()).andThen(() => attempt(work));
  const readStream = ({ path, offset, length }: ReadFileInput): Fallible<ReadableStream<Uint8Array>> =>
    offset !== undefined || length !== undefined
      ? lacking()
      : whileOpen(async () => {
          const stream = await shell.read(posix.resolve(root, path));
          if (stream === null) throw new SandboxError('NotFound', `Cannot read ${path}: no such file.`);
          return stream;
        });
  const write = ({ path, content, signal }: WriteFileInput): Promise<void> =>
    inScratch(shell, async (scratch) => {
      await upload(shell, `${scratch}/new`, content);
      checkAborted(signal);
      await tool(shell, `write ${path}`, replace, posix.resolve(root, path), `${scratch}/new`, crypto.randomUUID());
    });
  const stop = (): Fallible<void> => attempt(async () => void (await endMarked(shell, owner)));
  const machine: Machine = {
    ...absent,
    run: (input) => whileOpen(() => run(shell, root, owner, input)),
    readStream,
    readFile: (input) => readStream(input).andThen((stream) => attempt(() => buffer(stream))),
    writeFile: (input) =>
      (input.strategy ?? 'replace') !== 'replace' || input.mode !== undefined || input.parents === false
        ? lacking()
        : whileOpen(() => write(input)),
    remove: ({ path, recursive, force }) =>
      whileOpen(async () => {
        const script = `${force ? '' : 'ls -d "$1" >/dev/null; '}rm -f${recursive ? 'r' : ''} "$1"`;
        await tool(shell, `remove ${path}`, script, posix.resolve(root, path));
      }),
    shutdown: stop,
  };
  const close = (error: SandboxError): void => closed.abort(error);
  const connection = { machine, capabilities: {}, envNames: [], closed: closed.signal, close };
  const settings = { ports: [], envNames: [], prepared: true };
  const placement = { id, root, settings, save: lacking, connect: () => okAsync(connection), stop, destroy: stop };
  return sandboxHandle({ provider, capabilities: {}, placement, connection });
}
