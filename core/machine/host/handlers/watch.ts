import { type FSWatcher, lstatSync, readdirSync, type Stats, statSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { limits } from '../../../../spec/limits.ts';
import { ignoring, toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { WatchEvent } from '../../../support/generated/types.ts';

function orGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    return ignoring('ENOENT', 'ENOTDIR', 'EACCES')(error);
  }
}

/**
 * Watches one directory, and recursively those in it. Node 18 has no recursive watch on Linux, and no
 * version tells a new entry from a replaced one, so the entries are tracked here.
 */
class DirectoryWatch {
  readonly #entries = new Map<string, DirectoryWatch | undefined>();
  readonly #path: string;
  readonly #options: WatchOptions;
  readonly #watcher: FSWatcher;
  readonly #inode: number;

  constructor(path: string, options: WatchOptions, announce: boolean) {
    this.#path = path;
    this.#options = options;
    this.#inode = statSync(path).ino;
    this.#watcher = watch(path, (_type, name) => {
      try {
        if (name !== null) this.#changed(name);
      } catch (error) {
        options.fail(error);
      }
    }).on('error', options.fail);
    try {
      for (const entry of readdirSync(path, { withFileTypes: true })) this.#add(entry.name, entry, announce);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    this.#watcher.close();
    for (const child of this.#entries.values()) child?.close();
  }

  #add(name: string, entry: Pick<Stats, 'isDirectory'>, announce: boolean): void {
    const path = join(this.#path, name);
    if (announce) this.#options.emit({ type: 'create', path });
    const descend = this.#options.recursive && entry.isDirectory();
    this.#entries.set(name, descend ? orGone(() => new DirectoryWatch(path, this.#options, announce)) : undefined);
  }

  #remove(name: string): void {
    const child = this.#entries.get(name);
    if (child) for (const inner of child.#entries.keys()) child.#remove(inner);
    child?.close();
    this.#entries.delete(name);
    this.#options.emit({ type: 'remove', path: join(this.#path, name) });
  }

  #changed(name: string): void {
    const path = join(this.#path, name);
    const stats = orGone(() => lstatSync(path));
    const child = this.#entries.get(name);
    const swapped = child ? child.#inode !== stats?.ino : this.#options.recursive && stats?.isDirectory();
    if (this.#entries.has(name) && (stats === undefined || swapped)) this.#remove(name);
    if (stats === undefined) return;
    if (this.#entries.has(name)) this.#options.emit({ type: 'update', path });
    else this.#add(name, stats, true);
  }
}

interface WatchOptions {
  readonly recursive: boolean;
  emit(event: WatchEvent): void;
  fail(error: unknown): void;
}

const isOurTemporary = (path: string): boolean => /^\.sandbay-\w+\.tmp$/.test(basename(path));

export function watchPath(path: string, recursive: boolean): ReadableStream<Uint8Array> {
  // A file is watched through its directory, since an atomic write gives it a new inode.
  const file = statSync(path).isDirectory() ? undefined : join(path);
  let root: DirectoryWatch | undefined;
  const start = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
    const fail = (error: unknown): void => {
      root?.close();
      controller.error(toSandboxError(error, `watch ${path}`));
    };
    const emit = (event: WatchEvent): void => {
      if (isOurTemporary(event.path) || (file !== undefined && event.path !== file)) return;
      if (controller.desiredSize) controller.enqueue(Buffer.from(JSON.stringify(event)));
      else fail(new SandboxError('LimitExceeded', `Over ${limits.pendingEvents} changes under ${path} are unread.`));
    };
    root = new DirectoryWatch(file ? dirname(file) : path, { recursive: recursive && !file, emit, fail }, false);
  };
  return new ReadableStream({ start, cancel: () => root?.close() }, { highWaterMark: limits.pendingEvents });
}
