import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider } from '../support/generated/types.ts';
import { entriesAmong, storedNames } from '../workspace/saved/entries.ts';

/** What an id may stand for. `work` is a sandbox, or the patch that was saved from one. */
export type IdKind = 'sandbox' | 'work' | 'saved' | 'snapshot';

const savedIds = async (): Promise<string[]> => entriesAmong(await storedNames()).map(({ id }) => id);
const savedNames = async (): Promise<string[]> => entriesAmong(await storedNames()).map(({ name }) => name);

/** The ids that there are of a kind, sorted. Saved work goes by its whole name only where it must. */
export async function idsOf(provider: Provider, kind: IdKind, signal?: AbortSignal): Promise<string[]> {
  if (kind === 'saved') return (await savedNames()).sort();
  const listed = kind === 'snapshot' ? provider.listSnapshots({ signal }) : provider.list({ signal });
  const found = await listed;
  if (found.isErr()) throw found.error;
  return [...new Set([...found.value.map(({ id }) => id), ...(kind === 'work' ? await savedIds() : [])])].sort();
}

async function completed(
  provider: Provider,
  kind: IdKind,
  typed: string,
  removed: readonly string[],
): Promise<string | undefined> {
  // A second `rm box` must not take `box2`.
  if (kind === 'sandbox' && (await savedIds()).includes(typed)) return undefined;
  const ids = await idsOf(provider, kind === 'work' && typed.includes('.') ? 'saved' : kind).catch(() => []);
  const known = [...new Set([...ids, ...removed])];
  // The name of saved work is its sandbox's id, a dot and a time.
  const start = known.some((name) => name.startsWith(`${typed}.`)) ? `${typed}.` : typed;
  const matches = known.filter((id) => id.startsWith(start));
  if (typed === '' || matches.includes(typed)) return undefined;
  if (matches.length <= 1) return matches[0];
  throw new SandboxError(
    'InvalidInput',
    `"${typed}" is the start of several ids: ${matches.join(', ')}. Type more of one.`,
  );
}

/**
 * Acts on what was typed, and if nothing has that id, on the one id that starts with it. So an exact id wins, and
 * costs no listing. `act` must use the provider that it is given. What the same command has `removed` still counts, or
 * its going would make an ambiguous prefix unique.
 */
export async function withId<T>(
  provider: Provider,
  kind: IdKind,
  typed: string,
  act: (id: string, provider: Provider) => Promise<T>,
  removed: readonly string[] = [],
): Promise<T> {
  // A sandbox that is removed while `act` is at work must not send it on to another.
  let wasFound = false;
  const watched: Provider = {
    ...provider,
    resume: (input) =>
      provider.resume(input).andTee(() => {
        wasFound = true;
      }),
  };
  try {
    return await act(typed, watched);
  } catch (error) {
    const isUnknown = SandboxError.isInstance(error) && (error.code === 'NotFound' || error.details.field === 'id');
    const id = isUnknown && !wasFound ? await completed(provider, kind, typed, removed) : undefined;
    if (id === undefined) throw error;
    return act(id, provider);
  }
}
