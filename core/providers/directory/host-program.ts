import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runtimeDirectory } from './runtime-directory.ts';

/** The host travels inside the package's code, so that it survives a bundler. This gives it a file. */
export async function hostProgram(): Promise<string> {
  const { hash, source } = await import('../../host/bundle.js');
  const path = join(runtimeDirectory(), `host-${hash}.cjs`);
  if (!existsSync(path)) {
    const temporary = `${path}.${randomUUID()}`;
    writeFileSync(temporary, source);
    renameSync(temporary, path);
  }
  return path;
}
