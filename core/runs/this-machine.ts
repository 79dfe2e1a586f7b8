import { errAsync, ResultAsync } from 'neverthrow';
import { container } from '../providers/container.ts';
import { local } from '../providers/local.ts';
import { native } from '../providers/native.ts';
import { mergeListings } from '../supervisor/store/listings.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider, ProviderListInput, SandboxSummary } from '../support/generated/types.ts';
import type { WallOptions } from './plan/walls.ts';

const listOf = (
  owner: Provider,
  input: ProviderListInput | undefined,
): Fallible<(SandboxSummary & { provider: string })[]> =>
  owner
    .list(input)
    .map((all) => all.map((one) => ({ ...one, provider: one.status === 'unreadable' ? 'unknown' : owner.name })));

/** Each kind also reports what belongs to none. */
const onceEach = <Item>(lists: readonly (readonly Item[])[], nameOf: (item: Item) => string): Item[] => [
  ...new Map(lists.flat().map((item) => [nameOf(item), item])).values(),
];

const inTurn = <T>(owners: readonly Provider[], act: (owner: Provider) => Fallible<T>): Fallible<T[]> =>
  attempt(async () => {
    const results: T[] = [];
    for (const owner of owners) results.push(await unwrap(act(owner)));
    return results;
  });

/**
 * Creates `native` sandboxes, or else those of `containers`. It finds both kinds, and `local` ones too. Each is opened
 * as the kind that it was created as.
 */
export function thisMachine(directory: string | undefined, walls: WallOptions = {}, containers?: Provider): Provider {
  const jailed = native({ directory, ...walls });
  const contained = containers ?? container({ directory });
  const plain = local({ directory });
  const kinds = [jailed, plain, contained];
  const copying = [jailed, contained];

  // The jail is asked first, so a sandbox whose kind is lost with its record opens as one.
  const withOwner = <T>(id: string, act: (owner: Provider) => Fallible<T>): Fallible<T> =>
    act(jailed).orElse((error) => {
      if (error.code !== 'NotFound') return errAsync(error);
      const missing = new SandboxError('NotFound', error.message.replace('no native sandbox', 'no sandbox'));
      // A listing of containers would cost several calls to the engine.
      const asContainer = (): Fallible<T> =>
        act(contained).mapErr((last) => (last.message.includes('no container sandbox') ? missing : last));
      return plain.list().andThen((kept) => (kept.some((one) => one.id === id) ? act(plain) : asContainer()));
    });

  return {
    ...(containers ?? jailed),
    resume: (input) => withOwner(input.id, (owner) => owner.resume(input)),
    usage: (input) => withOwner(input.id, (owner) => owner.usage(input)),
    stop: (input) => withOwner(input.id, (owner) => owner.stop(input)),
    destroy: (input) => withOwner(input.id, (owner) => owner.destroy(input)),
    prune: (input) => inTurn(kinds, (owner) => owner.prune(input)).map((all) => onceEach(all, ({ name }) => name)),
    list: (input) => ResultAsync.combine(kinds.map((owner) => listOf(owner, input))).map(mergeListings),
    listSnapshots: (input) => inTurn(copying, (owner) => owner.listSnapshots(input)).map(mergeListings),
    pruneSnapshots: (input) => inTurn(copying, (owner) => owner.pruneSnapshots(input)).map(mergeListings),
    removeSnapshot: (input) =>
      jailed
        .removeSnapshot(input)
        .orElse((error) => (error.code === 'NotFound' ? contained.removeSnapshot(input) : errAsync(error))),
  };
}
