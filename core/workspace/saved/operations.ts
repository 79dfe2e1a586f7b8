import { limits } from '../../../spec/limits.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { SavedReadInput, SavedWork } from '../../support/generated/types.ts';
import { describe, entriesAmong, forgetEntry, storedNames } from './entries.ts';
import { expire } from './expire.ts';
import { deliverSaved, findEntry } from './read.ts';

export async function list(id: string | undefined): Promise<SavedWork[]> {
  await expire();
  const all: SavedWork[] = [];
  for (const entry of entriesAmong(await storedNames())) {
    const work = id === undefined || entry.id === id ? await describe(entry).catch(ignoring('ENOENT')) : undefined;
    if (work) all.push(work);
  }
  return all;
}

export async function read(input: SavedReadInput): Promise<Uint8Array> {
  const entry = await findEntry(input.id);
  if (!entry) throw new SandboxError('NotFound', `No patch is saved for ${JSON.stringify(input.id)}.`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  await deliverSaved(entry, input, async (patch) => {
    for await (const chunk of patch) {
      size += chunk.length;
      if (size > limits.wholeFileBytes) {
        const message = `The patch is larger than the ${limits.wholeFileBytes / 2 ** 20} MiB that one call returns. \`sandbay diff ${entry.name}\` streams it.`;
        throw new SandboxError('LimitExceeded', message);
      }
      chunks.push(chunk);
    }
  });
  return new Uint8Array(Buffer.concat(chunks));
}

/** An id will not do: it could come to mean other work between a look and the removal. */
export async function remove(name: string): Promise<void> {
  const entry = await findEntry(name);
  if (entry?.name === name) return forgetEntry(entry);
  const hint = entry ? ` Give its whole name, such as ${entry.name}.` : '';
  throw new SandboxError('NotFound', `No saved patch has the name ${JSON.stringify(name)}.${hint}`);
}
