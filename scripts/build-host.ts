import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { build } from 'esbuild';
import { inlineShell, replaceFile } from './inline-shell.ts';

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
  const text = `export const hash = '${hash}';\nexport const source = ${JSON.stringify(source)};\n`;
  replaceFile(join(directory, 'bundle.js'), text);
}

for (const folder of ['core', 'bindings']) inlineShell(join(import.meta.dirname, '..', folder));
await Promise.all([bundle('core/machine/host', 'node18'), bundle('core/supervisor/network', 'node22')]);
