import { errAsync, ResultAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Provider } from '../generated/types.ts';
import { local } from '../providers/local/local.ts';
import { native } from '../providers/native/native.ts';

/** Creates only `native` sandboxes, and finds `local` ones too. Each is opened as the kind that it was created as. */
export function thisMachine(directory: string | undefined): Provider {
  const jailed = native({ directory });
  const plain = local({ directory });

  const withOwner = <T>(id: string, act: (owner: Provider) => Fallible<T>): Fallible<T> =>
    act(plain).orElse((error) => {
      if (error.code !== 'NotFound') return errAsync(error);
      return jailed.list().andThen((kept) => (kept.some((one) => one.id === id) ? act(jailed) : errAsync(error)));
    });

  return {
    ...jailed,
    resume: (input) => withOwner(input.id, (owner) => owner.resume(input)),
    stop: (input) => withOwner(input.id, (owner) => owner.stop(input)),
    destroy: (input) => withOwner(input.id, (owner) => owner.destroy(input)),
    list: (input) =>
      ResultAsync.combine([jailed.list(input), plain.list(input)]).map((lists) => {
        // Both kinds list a sandbox whose record is unreadable.
        const byId = new Map(lists.flat().map((sandbox) => [sandbox.id, sandbox]));
        return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
      }),
  };
}
