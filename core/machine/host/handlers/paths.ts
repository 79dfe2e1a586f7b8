import { toSandboxError } from '../../../support/errors/convert.ts';

/** Runs a file operation, and words its failure. `verb` completes "Cannot … <path>". */
export async function onPath<T>(verb: string, path: string, work: (path: string) => Promise<T>): Promise<T> {
  try {
    return await work(path);
  } catch (error) {
    throw toSandboxError(error, `${verb} ${path}`);
  }
}
