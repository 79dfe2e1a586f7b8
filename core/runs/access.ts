import { okAsync } from 'neverthrow';
import { widened } from '../gateway/widen.ts';
import { attempt, type Fallible } from '../support/errors/result.ts';
import type {
  NetworkPolicy,
  Provider,
  ProviderCreateInput,
  ProviderResumeInput,
  Sandbox,
} from '../support/generated/types.ts';
import { internalsOf } from '../workspace/internals.ts';
import { placeholders, type Secret, swaps } from './secrets.ts';

/** What a user lets a new sandbox reach. With nothing in it, the provider's default holds. */
export interface Access {
  /** Default: only what the lists and the secrets admit. */
  readonly mode: 'allow-all' | 'deny-all' | undefined;
  /** An address or a private name with a port stands for that server, even a private one. */
  readonly allowedHosts: readonly string[];
  readonly allowedCIDRs: readonly string[];
  readonly deniedCIDRs: readonly string[];
  /** Single servers, as host and port, which may be private. */
  readonly allowedServers?: readonly string[];
  readonly secrets: readonly Secret[];
}

function policyOf({ mode, secrets, allowedCIDRs, deniedCIDRs, ...access }: Access): NetworkPolicy | undefined {
  const withSecrets = secrets.map(({ host, port }) => (port === undefined ? host : `${host}:${port}`));
  const allowedHosts = [...new Set([...access.allowedHosts, ...withSecrets])];
  if (allowedHosts.length + allowedCIDRs.length + deniedCIDRs.length === 0) return mode && { mode };
  const servers = access.allowedServers?.length ? { allowedServers: [...access.allowedServers] } : {};
  const ranges = { allowedCIDRs: [...allowedCIDRs], deniedCIDRs: [...deniedCIDRs], ...servers };
  if (mode === 'deny-all') return { mode };
  return widened({ mode: mode ?? 'custom', ...ranges }, allowedHosts);
}

/** Has the sandbox's gateway swap each secret's placeholder for its value. */
export const lendSecrets = (sandbox: Sandbox, secrets: readonly Secret[]): Fallible<void> =>
  secrets.length === 0 ? okAsync() : sandbox.addRequestTransformations({ transformations: swaps(secrets) });

type Lent = Pick<Access, 'mode' | 'allowedHosts' | 'secrets'>;

/** The user's registry settings hold inside. Their tokens serve only for reading, from hosts that the access admits. */
const lendRegistries = (sandbox: Sandbox, { mode, allowedHosts }: Lent): Fallible<void> =>
  attempt(() => import('../gateway/registries/index.ts'))
    .andThen(({ userRegistries }) => userRegistries())
    .andThen((registries) =>
      registries
        .install(sandbox)
        .andThen(() => registries.lendTo(sandbox, [...allowedHosts, ...(mode === 'allow-all' ? ['*'] : [])])),
    );

/** Gives a sandbox what a copy or a stop leaves behind: the tokens of registries, and the secrets. */
export const lendAccess = (sandbox: Sandbox, access: Lent): Fallible<void> =>
  lendRegistries(sandbox, access).andThen(() => lendSecrets(sandbox, access.secrets));

/** Fails, and leaves nothing, where the provider cannot enforce the access. */
export const createWithAccess = (
  provider: Provider,
  input: Omit<ProviderCreateInput, 'network'>,
  access: Access,
): Fallible<Sandbox> =>
  provider
    .create({ ...input, env: { ...input.env, ...placeholders(access.secrets) }, network: policyOf(access) })
    .andThrough((sandbox) =>
      lendAccess(sandbox, access).mapErr((error) =>
        sandbox.destroy().match(
          () => error,
          () => error,
        ),
      ),
    );

function withAdmitted(sandbox: Sandbox, policy: NetworkPolicy): NetworkPolicy {
  const admitted = internalsOf(sandbox).placement?.settings.admitted;
  return admitted && policy.mode !== 'deny-all' ? widened(policy, admitted) : policy;
}

/** With nothing in the access, the sandbox keeps the policy that it has. */
export function resumeWithAccess(provider: Provider, input: ProviderResumeInput, access: Access): Fallible<Sandbox> {
  const policy = policyOf(access);
  return provider
    .resume({ ...input, env: { ...input.env, ...placeholders(access.secrets) } })
    .andThrough((sandbox) =>
      (policy ? sandbox.setNetworkPolicy({ policy: withAdmitted(sandbox, policy) }) : okAsync())
        .andThen(() => lendAccess(sandbox, access))
        .orTee(() => sandbox.close()),
    );
}
