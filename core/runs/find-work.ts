import type { Provider, Sandbox } from '../support/generated/types.ts';
import type { Entry } from '../workspace/saved/entries.ts';
import { findEntry } from '../workspace/saved/read.ts';

/** The sandbox of an id, or, once that is gone, what was saved of it. The full name of saved work means that. */
export async function findWork(provider: Provider, id: string): Promise<{ sandbox: Sandbox } | { saved: Entry }> {
  const saved = await findEntry(id).catch(() => undefined);
  if (saved?.name === id) return { saved };
  const resumed = await provider.resume({ id });
  if (resumed.isOk()) return { sandbox: resumed.value };
  if (saved && resumed.error.code === 'NotFound') return { saved };
  throw resumed.error;
}
