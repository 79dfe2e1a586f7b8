import { errAsync, ResultAsync } from 'neverthrow';
import { local } from '../providers/local.ts';
import { native } from '../providers/native.ts';
import { mergeListings } from '../supervisor/store/listings.ts';
import type { Fallible } from '../support/errors/result.ts';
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

/** Creates only `native` sandboxes, and finds `local` ones too. Each is opened as the kind that it was created as. */
export function thisMachine(directory: string | undefined, walls: WallOptions = {}): Provider {
  const jailed = native({ directory, ...walls });
  const plain = local({ directory });

  // The jail is asked first, so a sandbox whose kind is lost with its record opens as one.
  const withOwner = <T>(id: string, act: (owner: Provider) => Fallible<T>): Fallible<T> =>
    act(jailed).orElse((error) => {
      if (error.code !== 'NotFound') return errAsync(error);
      const missing = new SandboxError('NotFound', error.message.replace('no native sandbox', 'no sandbox'));
      return plain.list().andThen((kept) => (kept.some((one) => one.id === id) ? act(plain) : errAsync(missing)));
    });

  return {
    ...jailed,
    resume: (input) => withOwner(input.id, (owner) => owner.resume(input)),
    usage: (input) => withOwner(input.id, (owner) => owner.usage(input)),
    stop: (input) => withOwner(input.id, (owner) => owner.stop(input)),
    destroy: (input) => withOwner(input.id, (owner) => owner.destroy(input)),
    prune: (input) =>
      jailed.prune(input).andThen((first) =>
        plain.prune(input).map((second) =>
          // Both kinds report what belongs to neither.
          [...new Map([...first, ...second].map((entry) => [entry.name, entry])).values()],
        ),
      ),
    list: (input) => ResultAsync.combine([listOf(jailed, input), listOf(plain, input)]).map(mergeListings),
  };
}
