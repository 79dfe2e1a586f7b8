import { createHash, randomUUID } from 'node:crypto';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

const host = join(import.meta.dirname, '../core/host');

const { outputFiles } = await build({
  entryPoints: [join(host, 'program/main.ts')],
  absWorkingDir: host,
  bundle: true,
  write: false,
  platform: 'node',
  target: 'node18',
  // Node starts a CommonJS file faster than a module.
  format: 'cjs',
});
const source = outputFiles.map((file) => file.text).join('');
const hash = createHash('sha256').update(source).digest('hex').slice(0, 16);

// Tests that are running may be importing it.
const temporary = join(host, `${randomUUID()}.tmp`);
await writeFile(temporary, `export const hash = '${hash}';\nexport const source = ${JSON.stringify(source)};\n`);
await rename(temporary, join(host, 'bundle.js'));
