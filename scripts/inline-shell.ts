import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

/** A `.` line. At the margin it brings a file in once for the whole program, and indented, wherever it stands. */
interface Inclusion {
  readonly file: string;
  readonly once: boolean;
}

/** Drops indentation, blank lines and lines of comment, also from a quoted program. A here-document stays whole. */
function parseShell(source: string, directory: string): (string | Inclusion)[] {
  const parts: (string | Inclusion)[] = [];
  const keep = (line: string): unknown =>
    parts.push(typeof parts.at(-1) === 'string' ? `${parts.pop()}${line}\n` : `${line}\n`);
  let delimiter: string | undefined;
  for (const line of source.split('\n')) {
    const code = line.trimStart();
    const included = /^\. (\.\.?\/\S+\.sh)$/.exec(code)?.[1];
    if (delimiter !== undefined) {
      keep(line);
      if (line === delimiter) delimiter = undefined;
    } else if (included) parts.push({ file: join(directory, included), once: code === line });
    else if (code !== '' && !code.startsWith('#')) {
      if (/\. \.\.?\/\S+\.sh\b/.test(code)) throw new Error(`A "." needs a line of its own: ${code}`);
      keep(code);
      delimiter = /<<['"]?([A-Z_]+)\b/.exec(code)?.[1];
    }
  }
  return parts;
}

const partsOf = (file: string): (string | Inclusion)[] => parseShell(readFileSync(file, 'utf8'), dirname(file));

/** The pieces of text that make up a program, each as its file and its place there. */
function piecesOf(file: string, seen: Set<string>): [string, number][] {
  seen.add(file);
  return partsOf(file).flatMap((part, index): [string, number][] => {
    if (typeof part === 'string') return [[file, index]];
    return part.once && seen.has(part.file) ? [] : piecesOf(part.file, seen);
  });
}

/** Included text is imported, so that a bundle holds it once. */
function moduleOf(file: string): string {
  const imports: string[] = [];
  const names = piecesOf(file, new Set()).map(([from, index], at) => {
    if (from === file) return `part${index}`;
    imports.push(`import { part${index} as included${at} } from './${relative(dirname(file), from)}.ts';`);
    return `included${at}`;
  });
  const own = partsOf(file).flatMap((part, index) =>
    typeof part === 'string' ? `export const part${index}: string = ${JSON.stringify(part)};` : [],
  );
  return [...imports, ...own, `const script: string = ${names.join(' + ')};`, 'export default script;\n'].join('\n');
}

/** Tests that are running may be importing the file. */
export function replaceFile(path: string, text: string): void {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  const temporary = join(dirname(path), `${randomUUID()}.tmp`);
  writeFileSync(temporary, text);
  renameSync(temporary, path);
}

/** Gives each `name.sh` below a folder a `name.sh.ts`, whose default export is the program as text. */
export function inlineShell(folder: string): void {
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, name);
    if (name.endsWith('.sh')) replaceFile(`${path}.ts`, moduleOf(path));
    else if (name.endsWith('.sh.ts') && !existsSync(path.slice(0, -'.ts'.length))) rmSync(path);
  }
}
