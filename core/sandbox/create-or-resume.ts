import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import type { Provider, ProviderCreateInput, Sandbox } from '../support/generated/types.ts';
import { keep } from '../workspace/saved/keep.ts';

/** For frameworks that ask for the same id again, after a restart or a failed start. Each counts as kept. */
export function createOrResume(
  provider: Provider,
  input: ProviderCreateInput,
  onFound?: () => void,
): Fallible<Sandbox> {
  const { id, env, network, signal } = input;
  // The sandbox may have been made under a looser policy.
  const restrict = (sandbox: Sandbox): Fallible<void> =>
    network ? sandbox.setNetworkPolicy({ policy: network, signal }).orTee(() => sandbox.close()) : okAsync();
  return provider
    .create(input)
    .orElse((error) =>
      error.code === 'AlreadyExists' && id !== undefined
        ? provider
            .resume({ id, env, signal })
            // What exists may be no sandbox, such as a Coder workspace of someone else's.
            .mapErr((failure) => (failure.code === 'NotFound' ? error : failure))
            .andThrough(restrict)
            .andTee(() => onFound?.())
        : errAsync(error),
    )
    .andThrough(keep);
}
