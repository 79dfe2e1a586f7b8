import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { flush, makeDirectoryDurably } from '../../support/caller/durable.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import type { ExtraFiles, Sandbox, SavedRecord } from '../../support/generated/types.ts';
import { takeSnapshotBase } from '../packs.ts';
import type { Extras, Stock } from '../stock/types.ts';
import { type Entry, newEntry, readMark, savedDirectory, temporaryDirectory } from './entries.ts';
import { expire } from './expire.ts';

const namesOf = ({ saved, unsaved }: Extras): ExtraFiles => ({ saved: [...saved], unsaved: [...unsaved] });

const recordOf = ({ sessions, beside }: Stock): SavedRecord => ({
  format: 1,
  sessions: sessions.map(({ sessionId, closed, bases, ignored }) => ({
    sessionId,
    closed,
    bases,
    ignored: namesOf(ignored),
  })),
  beside: namesOf(beside),
});

async function fill(directory: string, sandbox: Sandbox, stock: Stock, delivered: boolean): Promise<void> {
  const write = (name: string, content: string | AsyncIterable<Uint8Array>): Promise<void> =>
    writeFile(join(directory, name), content, { mode: 0o600, flush: true });
  const copy = async (name: string, path: string | undefined): Promise<void> =>
    write(name, path === undefined ? '' : await unwrap(sandbox.readStream({ path })));

  for (const [at, { source, patch, ignored }] of stock.sessions.entries()) {
    await copy(`${at}.patch`, patch);
    await write(`${at}.instance`, source.instance);
    // The patch is whole without it, so a damaged base must not keep the sandbox.
    const pack = `${at}.base.pack`;
    if (patch)
      await takeSnapshotBase(source, (content) => write(pack, content), patch).catch(() =>
        rm(join(directory, pack), { force: true }),
      );
    if (ignored.patch) await copy(`${at}.ignored.patch`, ignored.patch);
    if (delivered || !(patch ?? ignored.patch ?? stock.beside.patch)) await writeFile(readMark(directory, at), '');
  }
  if (stock.beside.patch) await copy('beside.patch', stock.beside.patch);
  await write('saved.json', `${JSON.stringify(recordOf(stock), null, 2)}\n`);
  await flush(directory);
}

/** Copies a sandbox's patches to the caller's disk. Unless they were `delivered`, they stay until someone reads them. */
export const save = (sandbox: Sandbox, stock: Stock, delivered: boolean): Fallible<Entry> =>
  attempt(async () => {
    await expire();
    const temporary = temporaryDirectory();
    await makeDirectoryDurably(temporary);
    try {
      await fill(temporary, sandbox, stock, delivered);
      const entry = newEntry(sandbox.id);
      await rename(temporary, entry.directory);
      await flush(savedDirectory());
      return entry;
    } finally {
      await rm(temporary, { recursive: true, force: true });
    }
  }, `save the patch in ${savedDirectory()}`);
