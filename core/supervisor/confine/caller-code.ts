import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin } from '../../support/paths.ts';
import { textOf } from './git-paths.ts';
import { ancestorsOf, outermost, realPathOf } from './paths.ts';

/** A bundler may have moved this module, and `import.meta` does not survive every one. */
function ownFile(): string[] {
  const [, file] = /^\s+at .*?((?:file:\/\/)?\/.*):\d+:\d+\)?$/m.exec(new Error().stack ?? '') ?? [];
  if (file === undefined) return [];
  return [file.startsWith('file:') ? fileURLToPath(file) : file];
}

const endings = ['', '.js', '.ts', '.mjs', '.cjs', '.mts', '.tsx', '.json', '/index.js', '/index.ts'];

function moduleAt(path: string): string[] {
  const candidates = [...endings.map((ending) => path + ending), path.replace(/js(x?)$/, 'ts$1')];
  const file = candidates.find((each) => existsSync(each) && statSync(each).isFile());
  return file === undefined ? [] : [realPathOf(file) ?? file];
}

/** The project's modules that these import by a relative path, however indirectly. */
function withImports(entries: readonly string[], project: string): string[] {
  const all = new Set(entries);
  for (const file of all) {
    if (!isWithin(file, project) || file.includes('/node_modules/')) continue;
    for (const [, path = ''] of textOf(file).matchAll(/\b(?:from|import|require)\s*\(?\s*['"`](\.\.?\/[^'"`\n]*)/g))
      for (const module of moduleAt(resolve(dirname(file), path))) all.add(module);
  }
  return [...all];
}

/** Each path costs a mount, and a look before every call. */
const manyPaths = 32;

/** Of a large program, the deepest files give way to their directories. */
function fewOf(paths: readonly string[], project: string): string[] {
  const few = outermost(paths);
  const depthOf = (path: string): number => path.slice(project.length).split('/').length - 1;
  const deepest = Math.max(...few.map(depthOf));
  if (few.length <= manyPaths || deepest === 1) return few;
  return fewOf(
    few.map((path) => (depthOf(path) === deepest ? dirname(path) : path)),
    project,
  );
}

/** What the caller loads or trusts in a project that it wraps, as real paths. Modules load late, so an edit would run. */
export function callerCode(project: string, certificates: readonly string[] = []): string[] {
  const [, script] = process.argv;
  const preloaded = [...process.execArgv, ...(process.env.NODE_OPTIONS ?? '').split(' ')]
    .join('\0')
    .matchAll(/(?:^|\0)(?:-r|--require|--import|--loader|--env-file)[=\0]([^\0]+)/g);
  const entries = [...(script ? [script] : []), ...[...preloaded].map(([, path = '']) => path)];
  const [programs, sandbay] = [entries.flatMap((path) => moduleAt(resolve(path))), ownFile().flatMap(moduleAt)];
  const packages = [...programs, ...sandbay]
    .flatMap(ancestorsOf)
    .map((parent) => (basename(parent) === 'node_modules' ? parent : join(parent, 'node_modules')));
  const chunks = sandbay.map((file) => dirname(file)).filter((folder) => basename(folder) === 'dist');
  const trusted = [...certificates, process.env.NODE_EXTRA_CA_CERTS, process.env.SSL_CERT_FILE, process.execPath];
  const paths = [...withImports(programs, project), ...sandbay, ...chunks, ...packages, ...trusted];
  const real = paths.flatMap((path) => (path && realPathOf(path)) || []);
  return fewOf(
    real.filter((path) => isWithin(path, project) && path !== project),
    project,
  );
}
