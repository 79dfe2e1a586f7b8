import { existsSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { limits } from '../../../spec/limits.ts';
import { type Table, tableOf } from '../../gateway/registries/tools/documents.ts';
import { namedBy } from '../../supervisor/toolchains/managers.ts';
import type { AgentPreset } from '../../support/generated/types.ts';
import { isWithin } from '../../support/paths.ts';
import { holdsCredential, isCredentialPath, withoutCredentials } from './credentials.ts';
import { isSettingsFile, parseSettings } from './settings.ts';

/** The user's own instructions, skills and settings for an agent, by their paths in HOME. */
export interface Belongings {
  readonly files: Map<string, { readonly content: Uint8Array; readonly mode: number }>;
  readonly settings: Map<string, Table>;
  /** The paths that stay behind, by the reason. A reason completes "It …". */
  readonly leftOut: Map<string, string[]>;
}

/** What a file or folder counts as at least, so that the limit bounds their number too. */
const leastBytes = 4096;

const reasons = {
  credential: 'may hold a credential',
  link: 'is a link to something else',
  unreadable: 'cannot be read',
  damaged: 'is not valid JSON or TOML',
  size: `would pass the limit of ${limits.agentFilesBytes / 2 ** 20} MiB`,
};

function sourceOf(path: string, { movedBy = {} }: AgentPreset): string {
  for (const [variable, folder] of Object.entries(movedBy)) {
    const moved = isWithin(path, folder) && namedBy(variable);
    if (moved) return join(moved, path.slice(folder.length));
  }
  return join(homedir(), path);
}

/** People link these from a repository of dotfiles, or share them between agents. Any other link could lead to a key. */
function isSameKind(path: string, real: string, isFolder: boolean): boolean {
  const [name, target] = [basename(path), basename(real)];
  if (isFolder) return existsSync(join(real, 'SKILL.md')) || /(skill|command|prompt|agent|rule)s?$/i.test(target);
  return [name, target].every((each) => /\.md$/i.test(each)) || target.endsWith(name);
}

class Gathering implements Belongings {
  readonly files: Belongings['files'] = new Map();
  readonly settings: Belongings['settings'] = new Map();
  readonly leftOut: Belongings['leftOut'] = new Map();
  readonly #without: readonly string[];
  #room: number = limits.agentFilesBytes;

  constructor(without: readonly string[]) {
    this.#without = without;
  }

  /** `above` holds the real paths of the folders that lead here. */
  async take(path: string, source: string, above: readonly string[]): Promise<void> {
    const problem = await this.#take(path, source, above).catch(({ code }: NodeJS.ErrnoException) =>
      code === 'ENOENT' || code === 'ENOTDIR' ? undefined : reasons.unreadable,
    );
    if (problem) this.leftOut.set(problem, [...(this.leftOut.get(problem) ?? []), path]);
  }

  async #take(path: string, source: string, above: readonly string[]): Promise<string | undefined> {
    const real = await realpath(source);
    const found = await stat(real);
    const isFolder = found.isDirectory();
    if (above.includes(real) || !(isFolder || found.isFile())) return undefined;
    const size = Math.max(isFolder ? 0 : found.size, leastBytes);
    if (size > this.#room) return reasons.size;
    this.#room -= size;
    if ([path, real].some((each) => isCredentialPath(each, isFolder))) return reasons.credential;
    const isLink = real !== join(await realpath(join(source, '..')), basename(source));
    const staysInside = above[0] !== undefined && isWithin(real, above[0]);
    const isMoved = above.length === 0 && basename(real) === basename(path);
    if (isLink && !staysInside && !isMoved && !isSameKind(path, real, isFolder)) return reasons.link;

    if (isFolder) {
      const names = (await readdir(real)).filter((name) => !/^(\.|(node_modules|__pycache__|venv)$)/.test(name));
      for (const name of names.sort()) {
        if (this.#room < leastBytes) return reasons.size;
        await this.take(`${path}/${name}`, join(real, name), [...above, real]);
      }
      return undefined;
    }
    const content = await readFile(real);
    if (above.length === 0 && isSettingsFile(path)) return this.#takeSettings(path, content);
    if (holdsCredential(path, content.toString('latin1'))) return reasons.credential;
    this.files.set(path, { content, mode: found.mode & 0o100 ? 0o755 : 0o644 });
    return undefined;
  }

  async #takeSettings(path: string, content: Uint8Array): Promise<string | undefined> {
    const table = await parseSettings(path, content);
    if (!table) return reasons.damaged;
    const usable = Object.entries(table).filter(([name]) => !this.#without.includes(name));
    this.settings.set(path, tableOf(withoutCredentials(Object.fromEntries(usable))));
    return undefined;
  }
}

/** Reads what a preset names, in its order, up to the limit. */
export async function gather(preset: AgentPreset): Promise<Belongings> {
  const gathering = new Gathering(preset.without ?? []);
  for (const path of preset.files ?? []) await gathering.take(path, sourceOf(path, preset), []);
  return gathering;
}
