import { posix } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Effect, FileSystem, Path, PlatformError } from 'effect';
import type { Sandbox } from '../../../core/kit.ts';
import { toFileSystemMembers, toOpenFile } from '../shim.generated.ts';

export function fileSystem(sandbox: Sandbox): FileSystem.FileSystem {
  const { stream, sink, ...members } = toFileSystemMembers(sandbox, toOpenFile);
  return { ...FileSystem.make(members), stream, sink };
}

const converting = <T>(method: string, convert: () => T): Effect.Effect<T, PlatformError.BadArgument> =>
  Effect.try({ try: convert, catch: (cause) => new PlatformError.BadArgument({ module: 'Path', method, cause }) });

/** POSIX paths, with the sandbox's root wherever Node would use the working directory. */
export const path = ({ root }: Pick<Sandbox, 'root'>): Path.Path =>
  Path.make({
    ...posix,
    resolve: (...segments) => posix.resolve(root, ...segments),
    relative: (from, to) => posix.relative(posix.resolve(root, from), posix.resolve(root, to)),
    fromFileUrl: (url) => converting('fromFileUrl', () => fileURLToPath(url, { windows: false })),
    toFileUrl: (file) =>
      converting('toFileUrl', () =>
        pathToFileURL(posix.isAbsolute(file) ? file : posix.join(root, file), { windows: false }),
      ),
  });
