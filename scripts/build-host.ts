import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { type Bundle, supervisorFile } from '../core/supervisor/carried.ts';
import { inlineShell, replaceFile } from './inline-shell.ts';

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

const asItIs = (source: string): string => source;

/** Each bundle lists those so far, since one can carry another. bundled-licences.ts finds the packages by them. */
const inlined = new Set<string>();

/** Making a check has no effect, so a program need not carry and make the hundreds that it never uses. */
const usedChecks: Plugin = {
  name: 'used-checks',
  setup: ({ onLoad }) =>
    onLoad({ filter: /generated\/checks\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/(?<=[\s([])is\.\w+\(/g, '/* @__PURE__ */ $&'),
      loader: 'ts',
    })),
};

/** Turns a folder's program/main.ts into its bundle.js, which holds the program as text. */
async function bundle(folder: string, options: BuildOptions, { whole = asItIs, pack = asItIs } = {}): Promise<Bundle> {
  const directory = join(import.meta.dirname, '..', folder);
  const { outputFiles = [], metafile } = await build({
    entryPoints: [join(directory, 'program/main.ts')],
    absWorkingDir: directory,
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    // Node starts a CommonJS file faster than a module.
    format: 'cjs',
    ...options,
    plugins: [usedChecks, ...(options.plugins ?? [])],
  });
  const source = pack(outputFiles.map((file) => file.text).join(''));
  const hash = hashOf(whole(source));
  for (const path of Object.keys(metafile?.inputs ?? {})) if (path.includes('node_modules/')) inlined.add(path);
  const heading = [...inlined]
    .sort()
    .map((path) => `// ${path}\n`)
    .join('');
  const text = `${heading}export const hash = '${hash}';\nexport const source = ${JSON.stringify(source)};\n`;
  replaceFile(join(directory, 'bundle.js'), text);
  return { hash, source };
}

/** The supervisor finds the other programs where `supervisorFile` puts them. */
const carried: Plugin = {
  name: 'carried',
  setup: ({ onLoad }) =>
    onLoad({ filter: /(host|network)\/bundle\.js$/ }, ({ path }) => ({
      contents: `export const { hash, source } = ${path.endsWith('host/bundle.js') ? 'carriedHost' : 'carriedGateway'};`,
    })),
};

// These travel to other machines. A crash prints the line that it is in, so none is long.
const small = { minify: true, lineLimit: 160 };

for (const folder of ['core', 'bindings']) inlineShell(join(import.meta.dirname, '..', folder));
const pack = (source: string): string => gzipSync(source).toString('base64');
await bundle('core/machine/host/terminals/screen', { target: 'node18', ...small }, { pack });
const [host, gateway] = await Promise.all([
  bundle('core/machine/host', { target: 'node18' }),
  bundle('core/supervisor/network', { target: 'node22', ...small }),
]);
await bundle(
  'core/supervisor',
  { target: 'node18', plugins: [carried], ...small },
  {
    whole: (source) => supervisorFile(source, host, gateway),
  },
);
