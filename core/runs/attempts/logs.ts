import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { limits } from '../../../spec/limits.ts';
import { stateDirectory } from '../../support/caller/directories.ts';
import { ignore } from '../../support/errors/convert.ts';
import { CappedOutput } from '../../support/streams/capped-output.ts';
import type { Attempt } from './types.ts';

const logsDirectory = (): string => join(stateDirectory(), 'attempts');

export const logPaths = (id: string): Attempt['logs'] => ({
  program: join(logsDirectory(), id, 'program.log'),
  check: join(logsDirectory(), id, 'check.log'),
});

/** The logs of the latest attempt that had this id. */
export const attemptLogs = (id: string): Attempt['logs'] | undefined =>
  /^[\w-]+$/.test(id) && existsSync(logPaths(id).program) ? logPaths(id) : undefined;

/** Makes room for new logs, and removes those that are as old as a saved patch gets. */
export async function prepareLogs(ids: readonly string[]): Promise<void> {
  for (const name of await readdir(logsDirectory()).catch(() => [])) {
    const folder = join(logsDirectory(), name);
    const changedAt = (await stat(folder).catch(ignore))?.mtimeMs ?? 0;
    const isOver = ids.includes(name) || Date.now() - changedAt > limits.savedPatchMs;
    if (isOver) await rm(folder, { recursive: true, force: true });
  }
  for (const id of ids) await mkdir(join(logsDirectory(), id), { recursive: true, mode: 0o700 });
}

/** Lends a stream into a file, which gets the start of the output as it comes, and past the limit its end. */
export async function withLog<T>(path: string, use: (log: Writable) => Promise<T>): Promise<T> {
  const file = openSync(path, 'w', 0o600);
  const rest = new CappedOutput(limits.logBytes / 2);
  let room = limits.logBytes / 2;
  const append = (bytes: Buffer): void => {
    try {
      writeFileSync(file, bytes);
    } catch {
      // A full disk must not end the program, whose work may be elsewhere.
    }
  };
  const log = new Writable({
    write(chunk: Buffer, _encoding, done) {
      append(chunk.subarray(0, room));
      rest.add(chunk.subarray(room));
      room = Math.max(0, room - chunk.length);
      done();
    },
  });
  try {
    return await use(log.on('error', ignore));
  } finally {
    log.destroy();
    append(rest.bytes());
    closeSync(file);
  }
}
