import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { git, gitFailure } from '../../workspace/sources/git.ts';
import type { Project } from '../plan/project.ts';

/** One folder of a project, as a checkout will have it. */
export interface Folder {
  /** Relative to the top, which is `.`. */
  readonly path: string;
  readonly names: readonly string[];
  /** The first of these that it has. */
  has(...names: string[]): string | undefined;
  /** Gives a file's content as `parse` reads it. */
  read<T>(name: string, parse: (text: string) => T): Promise<T>;
}

/** Their manifests describe something other than the project. */
const asides = /(^|\/)(\.[^/]+|node_modules|vendor|third_party|tests?|testdata|fixtures|examples?|docs?|templates?)\//i;
const deepest = 2;

async function filesOf({ top, hasWorkTree }: Project): Promise<string[]> {
  if (!hasWorkTree) return readdir(top);
  const repository = { path: top, signal: undefined };
  const listed = await git(repository, ['ls-files', '-z']);
  if (listed.exitCode !== 0) throw gitFailure(repository, listed);
  return listed.stdout.split('\0');
}

function folderAt(top: string, path: string, names: readonly string[]): Folder {
  return {
    path,
    names,
    has: (...wanted) => wanted.find((name) => names.includes(name)),
    async read(name, parse) {
      const file = join(top, path, name);
      try {
        return parse(new TextDecoder().decode(await readFile(file)));
      } catch (cause) {
        const reason = cause instanceof Error ? cause.message.split('\n')[0] : cause;
        throw new SandboxError('InvalidInput', `Cannot read ${file}: ${reason}`, { cause });
      }
    },
  };
}

/** The folders that can hold a part of the project, the outer ones first. A file that git does not track is in none. */
export async function foldersOf(project: Project): Promise<Folder[]> {
  const depth = (path: string): number => path.split('/').length - 1;
  const files = (await filesOf(project)).filter((path) => depth(path) <= deepest && !asides.test(path));
  const byFolder = Map.groupBy(
    files.toSorted((one, other) => depth(one) - depth(other)),
    posix.dirname,
  );
  return [...byFolder].map(([path, inside]) =>
    folderAt(
      project.top,
      path,
      inside.map((file) => posix.basename(file)),
    ),
  );
}
