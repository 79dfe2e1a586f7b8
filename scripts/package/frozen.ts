// A frozen fixture gives each path its mode and, unless it is a directory, its content.
// `<top>` stands for the place where it was recorded.
import { isUtf8 } from 'node:buffer';
import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

interface Entry {
  readonly mode: string;
  readonly text?: string;
  readonly base64?: string;
}

function describe(path: string, top: string): Entry {
  const stats = lstatSync(path);
  const mode = (stats.mode & 0o777).toString(8);
  if (stats.isDirectory()) return { mode };
  const bytes = readFileSync(path);
  return isUtf8(bytes)
    ? { mode, text: bytes.toString().replaceAll(top, '<top>') }
    : { mode, base64: bytes.toString('base64') };
}

/** Writes what is in `directory` to a new file. */
export function freeze(file: string, directory: string, top: string): void {
  const lines = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    // A jail leaves empty mount points in its /tmp, which are named after the place of the recording.
    .filter((path) => !path.includes(basename(top)))
    .sort()
    .map((path) => `  ${JSON.stringify(path)}: ${JSON.stringify(describe(join(directory, path), top))}`);
  writeFileSync(file, `{\n${lines.join(',\n')}\n}\n`, { flag: 'wx' });
}

export function thaw(file: string, directory: string, top: string): void {
  const entries: Record<string, Entry> = JSON.parse(readFileSync(file, 'utf8'));
  for (const [path, { mode, text, base64 }] of Object.entries(entries)) {
    const [target, options] = [join(directory, path), { mode: Number.parseInt(mode, 8), recursive: true }];
    const content = base64 === undefined ? text?.replaceAll('<top>', top) : Buffer.from(base64, 'base64');
    if (content === undefined) mkdirSync(target, options);
    else writeFileSync(target, content, options);
  }
}
