import { createHash } from 'node:crypto';
import { readFile, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { trustDirectory } from '../../support/caller/directories.ts';
import { makeDirectoryDurably, writeDurably } from '../../support/caller/durable.ts';
import { trustRecord } from '../../support/generated/checks.ts';
import { planKeys } from '../../support/generated/plan.ts';
import type { TrustRecord } from '../../support/generated/types.ts';
import { passes } from '../../support/validation/is.ts';
import { agentGrants } from '../agents/grants.ts';
import { type Entry, variableOf } from './entries.ts';
import { hostGrant } from './host-grant.ts';
import type { ProjectFile } from './project-file.ts';
import { readPath, readVariable } from './values.ts';

export interface Grant {
  /** Completes "This file would …". It holds the file's own text. */
  readonly what: string;
  /** Whether the file that was trusted before lacked it. */
  readonly isNew: boolean;
}

export interface Review {
  readonly standing: 'trusted' | 'unknown' | 'changed';
  readonly grants: readonly Grant[];
  /** Trusts the file as it was reviewed, whatever it has become since. */
  accept(): Promise<void>;
}

/** A link can be pointed elsewhere with no change to the file, so it is where a path leads that is trusted. */
async function grantedBy(entry: Entry): Promise<string> {
  if (entry.key === 'agentPresets') return variableOf(entry);
  if (entry.key === 'allowHosts') return hostGrant(entry.text);
  if (!['readable', 'writable', 'include'].includes(entry.key)) return entry.text;
  const path = readPath(entry);
  return realpath(path).catch(() => path);
}

function inWords(entry: Entry, value: string): string {
  const isCallers = ['env', 'setupEnv'].includes(entry.key) && readVariable(entry).value === undefined;
  return `${planKeys[entry.key].grants}${value && `: ${value}`}${isCallers ? ', with the value that you have' : ''}`;
}

/** A record that cannot be read trusts nothing. */
async function readRecord(path: string): Promise<TrustRecord | undefined> {
  const record: unknown = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  return passes(trustRecord, record) ? record : undefined;
}

/** Holds a project file against what the user last accepted for its folder. */
export async function review(file: ProjectFile): Promise<Review> {
  const folder = await realpath(dirname(file.path));
  const recordPath = join(trustDirectory(), `${createHash('sha256').update(folder).digest('hex')}.json`);
  const before = await readRecord(recordPath);
  const accepted = new Set(before?.grants);
  const byEntry = await Promise.all(
    file.entries.map(async (entry) => {
      const value = await grantedBy(entry);
      const implied = agentGrants(entry, file.entries).map((what) => ({ stored: `${entry.key}=${what}`, what }));
      return [{ stored: `${entry.key}=${value}`, what: inWords(entry, value) }, ...implied];
    }),
  );
  const grants = byEntry.flat().map((one) => ({ ...one, isNew: before !== undefined && !accepted.has(one.stored) }));
  const isSame = before?.sha256 === file.sha256 && !grants.some(({ isNew }) => isNew);
  const otherwise = before ? 'changed' : 'unknown';
  return {
    standing: isSame || grants.length === 0 ? 'trusted' : otherwise,
    grants,
    async accept() {
      const { path, sha256 } = file;
      const record: TrustRecord = { format: 1, path, sha256, grants: grants.map(({ stored }) => stored) };
      await makeDirectoryDurably(trustDirectory());
      await writeDurably(recordPath, `${JSON.stringify(record, null, 2)}\n`);
    },
  };
}
