import { posix } from 'node:path';
import { ByteSize, Effect, type FileSystem, type PlatformError, Sink, Stream } from 'effect';
import { type Sandbox, toSandboxError } from '../../../core/kit.ts';
import { type Call, toPlatformError } from '../runtime.ts';
import { fileWriter, readChunks } from './chunks.ts';
import { openScoped, runOnPath, type WrapFile, writeOptions } from './files.ts';

type Members = FileSystem.FileSystem;

function streamOf<T>(
  method: string,
  path: string,
  open: Call<ReadableStream<T>>,
): Stream.Stream<T, PlatformError.PlatformError> {
  const onError = (error: unknown): PlatformError.PlatformError =>
    toPlatformError('FileSystem', method, path)(toSandboxError(error));
  return Effect.acquireRelease(runOnPath(method, open, path), (source) =>
    // An interruption can come before the first read, which would have taken charge of it.
    Effect.promise(() => source.cancel().catch(() => {})),
  ).pipe(
    Effect.map((source) => Stream.fromReadableStream({ evaluate: () => source, onError })),
    Stream.unwrap,
  );
}

const toCount = (size: ByteSize.Input | undefined): number | undefined =>
  size === undefined ? size : Number(ByteSize.fromInputUnsafe(size));

export const fileStream =
  (sandbox: Sandbox): Members['stream'] =>
  (path, { offset, bytesToRead, chunkSize = 64 * 1024 } = {}) =>
    streamOf('stream', path, () =>
      readChunks(sandbox, { path, offset: toCount(offset), length: toCount(bytesToRead) }, chunkSize),
    );

export const fileSink =
  (sandbox: Sandbox, wrap: WrapFile): Members['sink'] =>
  (path, options) => {
    const how = writeOptions(options);
    if (how === undefined) {
      return Sink.unwrap(
        Effect.map(openScoped(sandbox, wrap, 'sink')(path, options), (file) => Sink.forEach(file.writeAll)),
      );
    }
    return Effect.acquireRelease(
      Effect.sync(() => fileWriter(sandbox, { ...how, path })),
      // What arrived before a failure upstream is still written.
      (writer) => Effect.promise(async () => writer.end()),
    ).pipe(
      Effect.map((writer) =>
        Sink.forEach((chunk: Uint8Array) => runOnPath('sink', (signal) => writer.write(chunk, signal), path)).pipe(
          Sink.mapEffect(() => runOnPath('sink', writer.end, path)),
        ),
      ),
      Sink.unwrap,
    );
  };

const eventTags = { create: 'Create', update: 'Update', remove: 'Remove' } as const;

/** Paths are as Node gives them: below the watched directory, or the name of the watched file. */
export const watchStream =
  (sandbox: Sandbox): Members['watch'] =>
  (path, { recursive, onReady } = {}) =>
    streamOf('watch', path, () => sandbox.watch({ path, recursive }).andTee(() => onReady?.())).pipe(
      Stream.map((event) => ({
        _tag: eventTags[event.type],
        path: posix.relative(posix.resolve(sandbox.root, path), event.path) || posix.basename(event.path),
      })),
    );
