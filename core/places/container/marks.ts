import { randomUUID } from 'node:crypto';
import { link, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { draftBeside, makeDirectoryDurably, writeDurably } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { SandboxRecord } from '../../support/generated/types.ts';
import type { Marks } from './engine/inspect.ts';

/** The labels that prove a container or an image to be Sandbay's. */
export const label = {
  store: 'sandbay.store',
  id: 'sandbay.id',
  nonce: 'sandbay.nonce',
  // Those of images.
  owner: 'sandbay.owner',
  snapshot: 'sandbay.snapshot',
  copy: 'sandbay.copy',
  maker: 'sandbay.maker',
} as const;

const identityPath = (store: string): string => join(store, '.container-identity');

/** Tells this store from others that use the same engine, on any machine. There is none before its first container. */
export async function identityOf(store: string): Promise<string | undefined> {
  const text = await readFile(identityPath(store), 'utf8').catch(ignoring('ENOENT', 'ENOTDIR'));
  if (text === undefined || /^[\da-f-]{36}$/.test(text.trim())) return text?.trim();
  const message = `${identityPath(store)} is damaged. Put the label \`${label.store}\` of one of its containers in it.`;
  throw new SandboxError('Failed', message);
}

export async function ensureIdentity(store: string): Promise<string> {
  const known = await identityOf(store);
  if (known !== undefined) return known;
  await makeDirectoryDurably(store);
  const draft = draftBeside(identityPath(store));
  await writeDurably(draft, `${randomUUID()}\n`);
  // Of callers that race, the first link wins.
  await link(draft, identityPath(store))
    .catch(ignoring('EEXIST'))
    .finally(() => rm(draft));
  return ensureIdentity(store);
}

/** The nonce alone is proof, so a store that has lost its identity keeps its sandboxes. */
export const proofOf = ({ id, nonce }: SandboxRecord): Marks => ({ [label.id]: id, [label.nonce]: nonce });
