import { errAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Provider, ProviderCreateInput, Sandbox } from '../generated/types.ts';

/** For frameworks that ask for the same id again, after a restart or a failed start. */
export function createOrResume(provider: Provider, input: ProviderCreateInput): Fallible<Sandbox> {
  const { id, env, signal } = input;
  return provider
    .create(input)
    .orElse((error) =>
      error.code === 'AlreadyExists' && id !== undefined ? provider.resume({ id, env, signal }) : errAsync(error),
    );
}
