import { toSandboxError } from '../../errors/convert.ts';

/** Not `path.resolve`, which would cancel `link/..` without following the link, as no command does. */
export const under = (root: string, path: string): string => (path.startsWith('/') ? path : `${root}/${path}`);

/** Runs a file operation, and words its failure. `verb` completes "Cannot … <path>". */
export async function onPath<T>(verb: string, path: string, work: (path: string) => Promise<T>): Promise<T> {
  try {
    return await work(path);
  } catch (error) {
    throw toSandboxError(error, `${verb} ${path}`);
  }
}
