import { createHash, randomUUID } from 'node:crypto';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Turns a folder's program/main.ts into its bundle.js, which holds the program as text. */
async function bundle(folder: string, target: string): Promise<void> {
  const directory = join(import.meta.dirname, '..', folder);
  const { outputFiles } = await build({
    entryPoints: [join(directory, 'program/main.ts')],
    absWorkingDir: directory,
    bundle: true,
    write: false,
    platform: 'node',
    target,
    // Node starts a CommonJS file faster than a module.
    format: 'cjs',
  });
  const source = outputFiles.map((file) => file.text).join('');
  const hash = createHash('sha256').update(source).digest('hex').slice(0, 16);

  // Tests that are running may be importing it.
  const temporary = join(directory, `${randomUUID()}.tmp`);
  await writeFile(temporary, `export const hash = '${hash}';\nexport const source = ${JSON.stringify(source)};\n`);
  await rename(temporary, join(directory, 'bundle.js'));
}

await Promise.all([bundle('core/machine/host', 'node18'), bundle('core/supervisor/network', 'node22')]);
