import { constants } from 'node:os';
import { type Fallible, type FileStat, isWithin, toPromise as settle, whenMissing } from '../../core/kit.ts';
import type { PathStat } from './framework.ts';

export { decodeText, toPromise as settle } from '../../core/kit.ts';

/** A missing path gives `undefined`. */
export const settleOrUndefined = <T>(result: Fallible<T>): Promise<T | undefined> =>
  settle(result.orElse(whenMissing(undefined)));

export const settleFound = async <T>(result: Fallible<T>): Promise<boolean> =>
  (await settleOrUndefined(result)) !== undefined;

/** What TanStack calls every sandbox's root. */
const alias = '/workspace';

export const toPath = (path: string): string => (isWithin(path, alias) ? `.${path.slice(alias.length)}` : path);

export const toDirectory = (path: string | undefined): string => toPath(path ?? '.');

export const providerName = (name: string): string => `sandbay-${name}`;

export const toSignalName = (signal: string | number | undefined): string | undefined =>
  Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? signal?.toString();

export function toPathStat({ type, mode, size }: FileStat): PathStat {
  if (type === 'file') return { type, mode, size };
  if (type === 'symlink') return { type, mode };
  return { type: type === 'directory' ? 'dir' : 'other', mode };
}

/** Keeps a character whole when chunks split it. Unlike `TextDecoderStream`, it reads only on demand. */
export async function* decodeChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const stream = new TextDecoder('utf-8', { ignoreBOM: true });
  for await (const chunk of chunks) {
    const text = stream.decode(chunk, { stream: true });
    if (text !== '') yield text;
  }
  const rest = stream.decode();
  if (rest !== '') yield rest;
}
