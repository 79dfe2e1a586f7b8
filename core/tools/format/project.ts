import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { err, ok } from 'neverthrow';
import { type Fallible, unwrap } from '../../support/errors/result.ts';
import type { ToolContext } from '../../support/generated/types.ts';
import type { Candidate, Project } from './builtins.ts';

/** The hash of each configuration file that exists, by path. */
export type Configuration = Readonly<Record<string, string>>;

const ifThere = <T>(pending: Fallible<T>): Promise<T | undefined> =>
  unwrap(
    pending.orElse((error) =>
      ['NotFound', 'NotDirectory', 'IsDirectory'].includes(error.code) ? ok(undefined) : err(error),
    ),
  );

function once<T>(load: (path: string) => Promise<T>): (path: string) => Promise<T> {
  const loaded = new Map<string, Promise<T>>();
  return (path) => {
    const value = loaded.get(path) ?? load(path);
    loaded.set(path, value);
    return value;
  };
}

/** From a file's directory up to the root. */
function directoriesAbove(path: string, root: string): string[] {
  const directory = posix.dirname(path);
  return directory.length <= root.length ? [root] : [directory, ...directoriesAbove(directory, root)];
}

/** Whether `path`, which need not exist yet, would configure the formatting of `file`. */
export const configures = (formatter: Candidate, root: string, file: string, path: string): boolean =>
  directoriesAbove(file, root).some(
    (directory) =>
      (posix.dirname(path) === directory && formatter.configNames?.test(posix.basename(path))) ||
      formatter.configFiles?.some((name) => posix.resolve(directory, name) === path),
  );

export interface Survey {
  project(): Promise<Project>;
  configuration(formatter: Candidate, file: string): Promise<Configuration>;
}

/** The project at one moment: nothing is read twice. */
export function survey({ sandbox, root, signal }: ToolContext): Survey {
  const read = once((path) => ifThere(sandbox.readFile({ path, signal })));
  const list = once(
    async (path) => (await ifThere(sandbox.listDirectory({ path, signal })))?.map(({ name }) => name) ?? [],
  );
  return {
    async project() {
      const files = await list(root);
      const text = async (name: string): Promise<string | undefined> => {
        const bytes = files.includes(name) ? await read(posix.join(root, name)) : undefined;
        return bytes && new TextDecoder().decode(bytes);
      };
      return { sandbox, root, files, text };
    },
    async configuration({ configNames, configFiles = [] }, file) {
      const found = directoriesAbove(file, root).map(async (directory) => {
        const listed = configNames ? (await list(directory)).filter((name) => configNames.test(name)) : [];
        return [...listed, ...configFiles].map((name) => posix.resolve(directory, name));
      });
      const hashes = (await Promise.all(found)).flat().map(async (path): Promise<[string, string][]> => {
        const bytes = await read(path);
        return bytes ? [[path, createHash('sha256').update(bytes).digest('hex')]] : [];
      });
      return Object.fromEntries((await Promise.all(hashes)).flat());
    },
  };
}
