import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { limits } from '../../../spec/limits.ts';
import { ignoring, toSandboxError } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Entry } from './entries.ts';
import { type Project, projectFileName } from './project.ts';
import { checkEntries } from './values.ts';

export interface ProjectFile {
  readonly path: string;
  readonly sha256: string;
  readonly entries: readonly Entry[];
}

const invalid = (message: string): SandboxError => new SandboxError('InvalidInput', message);

/** A plan that is passed over in silence would look like one that does not work. */
async function refuseLookalike(top: string): Promise<undefined> {
  const names = (await readdir(top).catch(ignoring('ENOENT', 'ENOTDIR', 'EACCES'))) ?? [];
  const name = names.find((each) => each !== projectFileName && /^\.?sandbay\.json[c5]?(\.txt)?$/i.test(each));
  if (name) throw invalid(`${join(top, name)} is not read under that name. Rename it to ${projectFileName}.`);
}

export async function readBytes(path: string): Promise<Buffer | undefined> {
  const found = await stat(path).catch(ignoring('ENOENT', 'ENOTDIR'));
  if (!found) return undefined;
  if (!found.isFile()) throw invalid(`${path} must be a file.`);
  if (found.size > limits.projectFileBytes) {
    throw new SandboxError(
      'LimitExceeded',
      `${path} is larger than the limit of ${limits.projectFileBytes / 1024} KiB.`,
    );
  }
  return readFile(path);
}

export function decode(path: string, bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw invalid(`${path} is not UTF-8. Save it in that encoding.`);
  }
}

export async function projectFileOf(path: string, bytes: Buffer): Promise<ProjectFile> {
  const { parsePlan } = await import('./parse.ts');
  const entries = parsePlan(decode(path, bytes), dirname(path));
  checkEntries(entries);
  return { path, sha256: createHash('sha256').update(bytes).digest('hex'), entries };
}

/** Reads and checks the project's `sandbay.json`, if it has one. What it says holds only once it is trusted. */
export function readProjectFile({ top }: Project): Promise<ProjectFile | undefined> {
  const path = join(top, projectFileName);
  return readBytes(path)
    .then((bytes) => (bytes ? projectFileOf(path, bytes) : refuseLookalike(top)))
    .catch((error) => Promise.reject(toSandboxError(error, `read ${path}`)));
}
