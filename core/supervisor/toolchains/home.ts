import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expand, realPathOf } from '../store/paths.ts';
import { type FoundManager, findManagers, inCallerHome, namedBy } from './managers.ts';

function withParent(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** A file that the caller cannot read does nothing for the caller's own tools either. */
function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

function write(path: string, text: string | undefined): void {
  if (text !== undefined) writeFileSync(withParent(path), text, { flush: true });
}

function lendToolchains(home: string, { directory, usual, own }: FoundManager): void {
  const real = realPathOf(directory);
  if (own === undefined || real === undefined) return;
  for (const path of expand(real, own.links)) {
    const name = relative(real, path);
    // Its locks, its downloads and its own links between versions must be the sandbox's.
    if (name.startsWith('.') || realPathOf(dirname(path)) !== dirname(path)) continue;
    symlinkSync(realPathOf(path) ?? path, withParent(join(home, usual, name)));
  }
  for (const name of own.copies ?? []) {
    const path = join(real, name);
    if (realPathOf(path) === path) write(join(home, usual, name), textOf(path));
  }
}

function versionsOf(request: unknown): string[] {
  if (typeof request === 'string') return [request];
  if (Array.isArray(request)) return request.flatMap(versionsOf);
  return request && typeof request === 'object' && 'version' in request ? versionsOf(request.version) : [];
}

const miseSettings = '.config/mise/config.toml';

/** The default versions alone: the same file holds variables, and a tool's options can hold a token. */
async function miseDefaults(): Promise<string | undefined> {
  const directory = namedBy('MISE_CONFIG_DIR') ?? inCallerHome(dirname(miseSettings));
  const text = textOf(namedBy('MISE_GLOBAL_CONFIG_FILE') ?? join(directory, 'config.toml'));
  if (text === undefined) return undefined;
  const { parse, stringify } = await import('smol-toml');
  try {
    const { tools = {}, settings = {} } = parse(text.replace(/^\ufeff/, ''));
    const versions = Object.entries(tools).map(([tool, request]) => [tool, versionsOf(request)]);
    const versionFiles = Object.entries(settings).filter(([name]) => name.startsWith('idiomatic_version_file'));
    return stringify({ tools: Object.fromEntries(versions), settings: Object.fromEntries(versionFiles) });
  } catch {
    // mise itself refuses such a file, and that must not stop a sandbox that never runs it.
    return undefined;
  }
}

/** Puts the caller's toolchains and default versions into a new HOME, which no command has touched yet. */
export async function furnishHome(home: string): Promise<void> {
  const managers = findManagers();
  const uses = (name: string): boolean => managers.some(({ program }) => program === name);
  for (const manager of managers) lendToolchains(home, manager);
  if (uses('mise')) write(join(home, miseSettings), await miseDefaults());
  if (uses('mise') || uses('asdf')) write(join(home, '.tool-versions'), textOf(inCallerHome('.tool-versions')));
}
