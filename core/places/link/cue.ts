import { finished } from 'node:stream/promises';
import { abortedError, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { RemoteChannel } from './remote.ts';

/** Reads stderr for as long as the channel lives. The function that it gives lets go of a script that failed, and says why. */
export function complaints({ stdio, stderr }: RemoteChannel): () => Promise<string> {
  let words = '';
  stderr
    .on('error', () => {})
    .on('data', (chunk) => {
      words = (words + chunk).slice(-2000);
    });
  return async () => {
    stdio.resume().end();
    // A job that the login started can keep stderr open.
    await finished(stderr, { writable: false, signal: AbortSignal.timeout(1000) }).catch(() => {});
    stdio.destroy();
    return words.trim();
  };
}

/**
 * Skips a banner up to the line `<cue> <word>` and gives the word, or `undefined` if the output ends first.
 * What follows that line stays unread.
 */
export function awaitCue(
  { stdio }: RemoteChannel,
  cue: string,
  signal?: AbortSignal,
  patienceMs = 60_000,
  onText?: (latin1: string) => void,
): Promise<string | undefined> {
  const pattern = new RegExp(`${cue} (\\w+)\n`);
  const { promise, resolve, reject } = Promise.withResolvers<string | undefined>();
  let seen = '';
  const read = (): void => {
    for (let chunk = stdio.read(); chunk !== null; chunk = stdio.read()) {
      const text = chunk.toString('latin1');
      onText?.(text);
      seen = seen.slice(-200) + text;
      const match = pattern.exec(seen);
      if (match === null) continue;
      stdio.off('readable', read).unshift(Buffer.from(seen.slice(match.index + match[0].length), 'latin1'));
      resolve(match[1]);
      return;
    }
  };
  const end = (): void => resolve(undefined);
  const abort = (): void => reject(abortedError(signal));
  const silent = `The machine did not start a script in ${patienceMs / 1000} s. Check that its login asks no question.`;
  const timer = setTimeout(() => reject(new SandboxError('Unavailable', silent)), patienceMs).unref();
  stdio.on('readable', read).on('end', end).on('close', end).on('error', end);
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  if (stdio.destroyed) end();
  return promise
    .catch((error) => {
      stdio.destroy();
      throw error;
    })
    .finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    });
}
