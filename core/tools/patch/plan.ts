import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { FileType } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { readTextFile, type TextFile, textFile } from '../files/text-file.ts';
import { entryAt, type Located, notFound, shown } from '../paths.ts';
import { applyHunks } from './hunks.ts';
import type { Hunk } from './parse.ts';
import { adding, taken, updating } from './steps.ts';
import type { Step } from './transaction.ts';

/** What would be at a path. */
interface Entry {
  readonly type: FileType;
  readonly read: () => Promise<TextFile>;
}

/** Plays a patch through without writing, and collects the steps that would carry it out. */
export class Plan {
  readonly steps: Step[] = [];
  readonly #call: Call;
  readonly #entries = new Map<string, Entry | undefined>();
  readonly #directories = new Set<string>();

  constructor(call: Call) {
    this.#call = call;
  }

  /** Looks at all paths in one round trip, and reads those that will be edited. */
  async survey(paths: readonly Located[], edited: readonly string[]): Promise<void> {
    const look = async (located: Located): Promise<void> => {
      const { path } = located;
      const stat = await entryAt(this.#call, path);
      const read = (): Promise<TextFile> => readTextFile(this.#call, located);
      this.#entries.set(path, stat && { type: stat.type, read });
      if (stat?.type !== 'file' || !edited.includes(path)) return;
      const [file] = await Promise.all([read(), unwrap(this.#call.sandbox.checkAccess({ path, write: true }))]);
      this.#hold(path, file);
    };
    await Promise.all(paths.map(look));
  }

  #exists(path: string): boolean {
    return this.#entries.get(path) !== undefined;
  }

  async add(target: Located, content: string): Promise<void> {
    const { path, name } = target;
    await this.#makeRoom(target);
    this.steps.push(adding(this.#call, target, content));
    this.#entries.set(path, { type: 'file', read: async () => textFile(name, Buffer.from(content)) });
  }

  async update(target: Located, hunks: readonly Hunk[]): Promise<void> {
    const before = await (await this.#require(target, ['file'])).read();
    const after = applyHunks(before, hunks);
    this.steps.push(updating(this.#call, target, hunks, [before, after]));
    this.#hold(target.path, after);
  }

  async move(source: Located, target: Located): Promise<void> {
    const entry = await this.#require(source, ['file']);
    await this.#makeRoom(target);
    // The name is taken first, since a rename would replace a file that another process has just made.
    this.steps.push(adding(this.#call, target, ''), this.#renaming(source, target.path));
    // It is read from where it is now, since no step has run yet.
    this.#entries.set(source.path, undefined).set(target.path, entry);
  }

  /** The file is only set aside until the end, so that it comes back as it was, whatever its size or kind. */
  async delete(target: Located): Promise<void> {
    await this.#require(target, ['file', 'symlink']);
    const aside = `${posix.dirname(target.path)}/.sandbay-${randomUUID()}.tmp`;
    this.steps.push({ ...this.#renaming(target, aside), finish: () => this.#call.sandbox.remove({ path: aside }) });
    this.#entries.set(target.path, undefined);
  }

  #hold(path: string, file: TextFile): void {
    this.#entries.set(path, { type: 'file', read: async () => file });
  }

  #renaming({ path, name }: Located, to: string): Step {
    const { sandbox } = this.#call;
    return {
      name,
      apply: () => sandbox.rename({ from: path, to }),
      undo: () => sandbox.rename({ from: to, to: path }),
    };
  }

  async #require(located: Located, types: readonly FileType[]): Promise<Entry> {
    const { path, name } = located;
    const entry = this.#entries.get(path);
    if (entry === undefined) throw await notFound(this.#call, located);
    if (types.includes(entry.type)) return entry;
    const code = entry.type === 'directory' ? 'IsDirectory' : 'InvalidInput';
    throw new SandboxError(code, `${name} is a ${entry.type}, not a file. Change it with bash.`);
  }

  async #makeRoom({ path, name, missing }: Located): Promise<void> {
    if (this.#exists(path) || this.#directories.has(path)) throw taken(name);
    const { sandbox } = this.#call;
    const root = await this.#call.realRoot();
    for (const parent of missing.slice(0, -1).filter((one) => !this.#directories.has(one))) {
      if (this.#exists(parent)) {
        throw new SandboxError('NotDirectory', `${name} needs the directory ${shown(root, parent)}, which is a file.`);
      }
      this.#directories.add(parent);
      this.steps.push({
        name: shown(root, parent),
        apply: () => sandbox.makeDirectory({ path: parent, recursive: true }),
        undo: () => sandbox.remove({ path: parent, emptyDirectory: true }),
      });
    }
  }
}
