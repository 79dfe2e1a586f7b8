import { writeFileSync } from 'node:fs';
import { access, constants, open, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { isatty } from 'node:tty';
import { draftBeside, writeDurably } from '../support/caller/durable.ts';
import { ignoring } from '../support/errors/convert.ts';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { escapeText } from '../support/escape-controls.ts';

/** Resolves only once every byte has been written. */
export type PatchWriter = (patch: AsyncIterable<Uint8Array>) => Fallible<void>;

/** The number of the open file that a path such as `/dev/stdout` stands for. */
function descriptorOf(path: string): number | undefined {
  const [, name, number] = /^\/(?:dev\/std(out|err)|(?:dev|proc\/self)\/fd\/(\d+))$/.exec(resolve(path)) ?? [];
  return name ? (name === 'out' ? 1 : 2) : number === undefined ? undefined : Number(number);
}

/** A terminal gets control codes escaped, and any other device or pipe the exact bytes. */
async function writeToDevice(path: string, patch: AsyncIterable<Uint8Array>): Promise<void> {
  const device = await open(path, constants.O_WRONLY | constants.O_NOCTTY);
  const decoder = isatty(device.fd) ? new StringDecoder() : undefined;
  try {
    for await (const chunk of patch) await device.writeFile(decoder ? escapeText(decoder.write(chunk)) : chunk);
  } finally {
    await device.close();
  }
}

/** Checks now that a patch can be saved at the path, and gives what saves it atomically. */
export function patchFile(path: string): Fallible<PatchWriter> {
  const action = `write the patch to ${path}`;
  return attempt(async (): Promise<PatchWriter> => {
    const existing = await stat(path).catch(ignoring('ENOENT'));
    if (existing?.isDirectory() || path.endsWith('/')) {
      throw new SandboxError('IsDirectory', `Cannot ${action}: it is a directory. Name a file.`);
    }
    if (existing) await access(path, constants.W_OK);
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) return (patch) => attempt(() => writeToDevice(path, patch), action);
    // Nor can a file that the shell has opened for this process, as with `>> log`, without loss of what it holds.
    const fd = existing && descriptorOf(path);
    if (fd !== undefined) {
      return (patch) =>
        attempt(async () => {
          for await (const chunk of patch) writeFileSync(fd, chunk);
        }, action);
    }

    const target = existing ? await realpath(path) : path;
    const trial = draftBeside(target);
    await writeFile(trial, '', { flag: 'wx' });
    await rm(trial);
    return (patch) => attempt(() => writeDurably(target, patch, existing?.mode ?? 0o666), action);
  }, action);
}
