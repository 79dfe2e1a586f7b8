// The disk is used synchronously here, so that a host cannot find itself idle between taking a key and using it.
import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf, ignoring, toSandboxError } from '../../../support/errors/convert.ts';
import { processKey } from '../../../support/generated/checks.ts';
import type { ProcessKey } from '../../../support/generated/types.ts';
import { decodeJson } from '../wire/frames.ts';
import { openToRead } from './output-log.ts';

const keyName = 'key.json';

function flush(path: string): void {
  let fd: number | undefined;
  try {
    fd = openToRead(path);
    fsyncSync(fd);
  } catch (error) {
    // Some file systems cannot flush a directory.
    ignoring('EINVAL', 'ENOTSUP', 'EACCES', 'EROFS')(error);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Makes what a process's folder holds outlast a power cut. */
export function flushFolder(folder: string): void {
  for (const name of readdirSync(folder)) flush(join(folder, name));
  flush(folder);
}

/** Only for a key whose process surely never started. */
export const freeKey = (folder: string): void => rmSync(folder, { recursive: true, force: true });

/** Gives false if the key was taken before. Once it gives true, not even a power cut frees the key. */
export function takeKey(folder: string, record: ProcessKey): boolean {
  let fd: number | undefined;
  try {
    // One level at a time, so that a destroyed sandbox's directory does not come back.
    for (const path of [dirname(folder), folder]) {
      try {
        mkdirSync(path, { mode: 0o700 });
      } catch (error) {
        ignoring('EEXIST')(error);
      }
    }
    fd = openSync(join(folder, keyName), 'wx', 0o600);
    writeFileSync(fd, `${JSON.stringify(record)}\n`);
    flushFolder(folder);
    for (const path of [dirname(folder), dirname(dirname(folder))]) flush(path);
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    if (fd !== undefined) freeKey(folder);
    throw toSandboxError(error, 'store the `key`, so nothing was started');
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Gives nothing for one that is damaged, whose key stays taken all the same. */
export function readKey(folder: string): ProcessKey | undefined {
  let fd: number | undefined;
  try {
    fd = openToRead(join(folder, keyName));
    return decodeJson(processKey, readFileSync(fd));
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
