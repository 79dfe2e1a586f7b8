import { createReadStream } from 'node:fs';
import { appendFile, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { makeDirectoryDurably, writeDurably } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { safeName } from '../../support/safe-name.ts';
import { appliedDirectory } from '../../workspace/saved/entries.ts';
import { isFile, look } from './disk.ts';
import { sha256 } from './lfs.ts';
import type { Offer } from './offer.ts';
import { type Name, refusal, run, type Site, stream } from './site.ts';
import { type Change, type Changes, isSame, type Version } from './trees.ts';

/*
 * <state>/applied-v1/<sandbox and session>/
 *   tips                  the commits that `--branch` has put a branch at, one a line
 *   <working tree>/log    "<mode> <id> <mode> <id>\t<path>\0" for a file at the base and as it was applied,
 *                         with "0 0" where there is none. The last record of a path counts.
 *   <working tree>/pack   a git pack of those files
 *   <working tree>/last   "<SHA-256> <path>\0" and a record, which counts if that path has such content
 */
const directoryOf = (site: Site, { id, instance }: Offer): string =>
  join(appliedDirectory(id, instance), safeName(site.top));

const field = (version: Version): string => (version ? `${version.mode} ${version.id}` : '0 0');
const records = (changes: Iterable<readonly [Name, Change]>): Buffer =>
  Buffer.from([...changes].map(([name, { from, to }]) => `${field(from)} ${field(to)}\t${name}\0`).join(''), 'latin1');

/** The record of a merge that a kill may have kept from the log. Merging that file again would nest its markers. */
async function lastRecord({ top }: Site, directory: string): Promise<string> {
  const last = await readFile(join(directory, 'last'), 'latin1').catch(ignoring('ENOENT'));
  const [, sum, path, record = ''] = /^(\w+) ([^\0]+)\0(.*)$/s.exec(last ?? '') ?? [];
  const found = path === undefined ? undefined : await look(top, path).catch(() => undefined);
  return isFile(found) && sha256(found.content) === sum ? record : '';
}

/** What has been applied to this working tree. Its files can be read at the site afterwards. */
export async function recall(site: Site, offer: Offer): Promise<Changes> {
  const directory = directoryOf(site, offer);
  const noted = await readFile(join(directory, 'log'), 'latin1').catch(ignoring('ENOENT'));
  // A full disk can cut the log within a record.
  const log = (noted?.slice(0, noted.lastIndexOf('\0') + 1) ?? '') + (await lastRecord(site, directory));
  if (!log) return new Map();
  const version = (mode = '0', id = ''): Version => (mode === '0' ? undefined : { mode, id });
  const applied = new Map<Name, Change>();
  for (const [, fromMode, from, toMode, to, name = ''] of log.matchAll(/(\d+) (\w+) (\d+) (\w+)\t([^\0]+)\0/g))
    applied.set(name, { from: version(fromMode, from), to: version(toMode, to) });
  await run(site.repository, ['index-pack', '--stdin'], createReadStream(join(directory, 'pack'))).catch(() => {
    throw refusal('WorkspaceFailed', `what ${directory} remembers is damaged. Add --again to do without it.`);
  });
  return new Map([...applied].filter(([, { from, to }]) => !isSame(from, to)));
}

export interface Notes {
  /** These paths are now as the work has them. */
  done(names: readonly Name[]): Promise<void>;
  /** `name` is done as soon as the user's file at `path` has `content`. */
  merging(name: Name, path: Name, content: Buffer): Promise<void>;
}

/** Paths are noted one by one, as `coming` has them, so that they outlast a kill half-way. */
export async function startNoting(site: Site, offer: Offer, applied: Changes, coming: Changes): Promise<Notes> {
  const directory = directoryOf(site, offer);
  const [log, last] = [join(directory, 'log'), join(directory, 'last')];
  await makeDirectoryDurably(directory);
  const versions = [...applied.values(), ...coming.values()].flatMap(({ from, to }) => [from ?? [], to ?? []].flat());
  const ids = [...new Set(versions.map(({ id }) => `${id}\n`))].join('');
  // The log never names a file that the pack lacks.
  await writeDurably(log, records(applied));
  await rm(last, { force: true });
  await writeDurably(join(directory, 'pack'), stream(site.repository, ['pack-objects', '-q', '--stdout'], ids));
  const none = { from: undefined, to: undefined };
  const recordsOf = (names: readonly Name[]): Buffer => records(names.map((name) => [name, coming.get(name) ?? none]));
  return {
    done: (names) => appendFile(log, recordsOf(names)),
    merging: (name, path, content) =>
      writeDurably(last, Buffer.concat([Buffer.from(`${sha256(content)} ${path}\0`, 'latin1'), recordsOf([name])])),
  };
}

const tipsFile = ({ id, instance }: Offer): string => join(appliedDirectory(id, instance), 'tips');

export const recallTips = async (offer: Offer): Promise<string[]> =>
  (await readFile(tipsFile(offer), 'utf8').catch(ignoring('ENOENT')))?.split('\n') ?? [];

export async function noteTip(offer: Offer, commit: string): Promise<void> {
  await makeDirectoryDurably(appliedDirectory(offer.id, offer.instance));
  await appendFile(tipsFile(offer), `${commit}\n`, { mode: 0o600, flush: true });
}
