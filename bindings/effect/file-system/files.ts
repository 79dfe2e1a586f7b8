import { posix } from 'node:path';
import { Effect, type FileSystem, PlatformError, type Scope } from 'effect';
import { err, ok } from 'neverthrow';
import type {
  Fallible,
  FileReadInput,
  MakeTemporaryInput,
  Sandbox,
  SandboxFile,
  WriteFileInput,
} from '../../../core/kit.ts';
import { type Call, runFileSystem } from '../runtime.ts';
import { toPermissions } from './values.ts';

type Members = FileSystem.FileSystem;
type Outcome<T, R = never> = Effect.Effect<T, PlatformError.PlatformError, R>;

export type WrapFile = (file: SandboxFile) => FileSystem.File;

/** The core refuses an empty path as malformed. For Effect it is not found, so that `exists('')` is false. */
export const runOnPath = <T>(method: string, call: Call<T>, path?: unknown): Outcome<T> =>
  path === ''
    ? Effect.fail(
        PlatformError.systemError({
          _tag: 'NotFound',
          module: 'FileSystem',
          method,
          pathOrDescriptor: path,
          description: 'The path is empty.',
        }),
      )
    : runFileSystem(method, call, path);

/** The first argument of an open file's member is not a path. */
export const runOnFile = <T>(method: string, call: Call<T>, _argument?: unknown): Outcome<T> =>
  runFileSystem(method, call);

export const openScoped =
  (sandbox: Sandbox, wrap: WrapFile, method = 'open'): Members['open'] =>
  (path, { flag, mode, noFollow } = {}) =>
    Effect.acquireRelease(
      runOnPath(method, () => sandbox.openFile({ path, flag, mode: toPermissions(mode), follow: !noFollow }), path),
      (file) => Effect.orDie(runOnPath(method, () => file.close(), path)),
    ).pipe(Effect.map(wrap));

type ReadInto = Omit<FileReadInput, 'length'> & { readonly buffer: Uint8Array };

export const readInto = (file: SandboxFile, { buffer, ...input }: ReadInto): Fallible<number> =>
  file.read({ ...input, length: buffer.length }).map((bytes) => {
    buffer.set(bytes);
    return bytes.length;
  });

export const writeCounted = (
  file: SandboxFile,
  input: { content: Uint8Array; signal: AbortSignal },
): Fallible<number> => file.write(input).map(() => input.content.length);

const strategies: Partial<Record<FileSystem.OpenFlag, WriteFileInput['strategy']>> = {
  w: 'inPlace',
  'w+': 'inPlace',
  a: 'append',
  'a+': 'append',
  wx: 'create',
  'wx+': 'create',
  ax: 'create',
  'ax+': 'create',
};

/** The options of `writeFile` that do what a flag does. The `r` flags have none, and need an open file. */
export function writeOptions({
  flag = 'w',
  mode,
}: Parameters<Members['sink']>[1] = {}): Omit<WriteFileInput, 'path' | 'content'> | undefined {
  const strategy = strategies[flag];
  return strategy && { strategy, mode: toPermissions(mode), parents: false };
}

export const writeBytes =
  (sandbox: Sandbox, wrap: WrapFile): Members['writeFile'] =>
  (path, content, options) => {
    const how = writeOptions(options);
    return how
      ? runOnPath('writeFile', (signal) => sandbox.writeFile({ ...how, path, content, signal }), path)
      : Effect.scoped(
          Effect.flatMap(openScoped(sandbox, wrap, 'writeFile')(path, options), (file) => file.writeAll(content)),
        );
  };

function scopedTemporary(sandbox: Sandbox, method: string, input: MakeTemporaryInput): Outcome<string, Scope.Scope> {
  const remove = (path: string): Outcome<void> =>
    runFileSystem(method, () =>
      // A stopped sandbox can remove nothing, and its TMPDIR goes when it is destroyed.
      sandbox
        .remove({ path, recursive: true, force: true })
        .orElse((error) => (error.code === 'Closed' ? ok() : err(error))),
    );
  return Effect.acquireRelease(
    runFileSystem(method, () => sandbox.makeTemporary(input)),
    (path) => Effect.orDie(remove(input.file ? posix.dirname(path) : path)),
  );
}

export const scopedTemporaryDirectory =
  (sandbox: Sandbox): Members['makeTempDirectoryScoped'] =>
  ({ directory, prefix } = {}) =>
    scopedTemporary(sandbox, 'makeTempDirectoryScoped', { directory, prefix });

export const scopedTemporaryFile =
  (sandbox: Sandbox): Members['makeTempFileScoped'] =>
  ({ directory, prefix, suffix } = {}) =>
    scopedTemporary(sandbox, 'makeTempFileScoped', { directory, prefix, suffix, file: true });
