import { constants } from 'node:os';
import type { ExecResult, Exit, FileStat } from '../../core/index.ts';
import { underRoot } from '../../core/sandbox/root-alias.ts';
import { type Fallible, unwrap, whenMissing } from '../../core/support/errors/result.ts';
import type { PathStat } from './framework.ts';

export { decodeChunks, decodeText } from '../../core/support/streams/decode.ts';

/** Rejects with the `SandboxError`, or for an abort with the signal's own reason. */
export const settle = <T>(result: Fallible<T>): Promise<T> =>
  unwrap(result).catch((error) => Promise.reject(error.code === 'Aborted' ? error.cause : error));

/** A missing path gives `undefined`. */
export const settleOrUndefined = <T>(result: Fallible<T>): Promise<T | undefined> =>
  settle(result.orElse(whenMissing(undefined)));

export const settleFound = async <T>(result: Fallible<T>): Promise<boolean> =>
  (await settleOrUndefined(result)) !== undefined;

/** TanStack calls every sandbox's root `/workspace`. */
export const toPath = (path: string): string => underRoot('/workspace', path);

export const toDirectory = (path: string | undefined): string => toPath(path ?? '.');

export const providerName = (name: string): string => `sandbay-${name}`;

export const toExitCode = ({ exitCode }: Exit): number => exitCode;

export const toCommandResult = ({
  exitCode,
  stdout,
  stderr,
}: ExecResult): Pick<ExecResult, 'exitCode' | 'stdout' | 'stderr'> => ({ exitCode, stdout, stderr });

export const toSignalName = (signal: string | number | undefined): string | undefined =>
  Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? signal?.toString();

export function toPathStat({ type, mode, size }: FileStat): PathStat {
  if (type === 'file') return { type, mode, size };
  if (type === 'symlink') return { type, mode };
  return { type: type === 'directory' ? 'dir' : 'other', mode };
}
