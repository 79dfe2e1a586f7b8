import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFile } from '../../../support/caller/replace-file.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { runtimeDirectory } from './runtime-directory.ts';

/** A program travels inside the package's code, so that it survives a bundler. This gives it a file. */
export function unpackProgram(name: string, { hash, source }: { hash: string; source: string }): string {
  const path = join(runtimeDirectory(), `${name}-${hash}.cjs`);
  ensureFile(path, source, 0o666);
  return path;
}

/** The host's file: the one chosen, or else the one in `SANDBAY_HOST_PROGRAM`, or else the package's. */
export async function hostProgram(chosen?: string): Promise<string> {
  const path = chosen ?? (process.env.SANDBAY_HOST_PROGRAM || undefined);
  if (path === undefined) return unpackProgram('host', await import('../bundle.js'));
  if (existsSync(path) && statSync(path).isFile()) return realpathSync(path);
  const source = chosen === undefined ? 'SANDBAY_HOST_PROGRAM' : '`program`';
  throw new SandboxError(
    'NotFound',
    `${source} is "${path}", which is not a file. Give the host’s script, or leave it out to use the package’s.`,
  );
}
