import { isIP } from 'node:net';
import { SandboxError } from '../../core/index.ts';
import type { Access } from '../../core/run/access.ts';
import { readSecret, type Secret } from '../../core/run/secrets.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';

export const policyFlags = ['allow-host', 'allow-cidr', 'deny-cidr', 'network'] as const;
export const accessFlags = ['secret', ...policyFlags] as const;

function parseHost(flag: string, text: string): string {
  const host = text.trim().toLowerCase();
  if (isIP(host) || /^[^\s/:@,]+$/.test(host)) return host;
  throw usageError(`--${flag} takes one host, such as api.example.com, with no scheme, port or path.`);
}

function parseSecret(text: string, args: Arguments): Secret {
  const [, name, host] = /^([A-Za-z_]\w*)@(.+)$/s.exec(text) ?? [];
  // The text is not repeated: it may be the key itself.
  if (name === undefined || host === undefined) {
    throw usageError(
      '--secret must be NAME@HOST: the name of a variable of yours, and the host that may get its value.',
    );
  }
  if (args.all('env').some((variable) => variable.split('=')[0] === name)) {
    throw usageError(`--env ${name} would put into the sandbox what --secret keeps out of it. Drop one of them.`);
  }
  const secret = readSecret(name, parseHost('secret', host), process.env);
  if (secret.isErr()) throw secret.error;
  return secret.value;
}

export const secretsFrom = (args: Arguments): Secret[] => args.all('secret').map((text) => parseSecret(text, args));

export function accessFrom(args: Arguments): Access {
  const mode = args.value('network')?.toLowerCase();
  if (mode !== undefined && mode !== 'allow-all' && mode !== 'deny-all') {
    throw usageError(`--network must be allow-all or deny-all, but got "${mode}". For some hosts, use --allow-host.`);
  }
  const admitting = (['secret', 'allow-host', 'allow-cidr'] as const).find((flag) => args.has(flag));
  if (mode === 'deny-all' && admitting) {
    throw usageError(`--network deny-all admits nothing, so --${admitting} cannot work. Drop one of them.`);
  }
  return {
    mode,
    allowedHosts: args.all('allow-host').map((text) => parseHost('allow-host', text)),
    allowedCIDRs: args.all('allow-cidr'),
    deniedCIDRs: args.all('deny-cidr'),
    secrets: secretsFrom(args),
  };
}

const flagByList = { allowedHosts: 'allow-host', allowedCIDRs: 'allow-cidr', deniedCIDRs: 'deny-cidr' } as const;

/** Puts a refusal of the policy or the secrets in terms of the flags. */
export function blameAccess(error: SandboxError, args: Arguments): SandboxError {
  const { capability, field = '' } = error.details;
  const given = accessFlags.find((flag) => args.has(flag));
  if (given && (capability === 'networkPolicy' || capability === 'brokering')) {
    const message = `--${given} needs a \`native\` sandbox, since no other can enforce it. Nothing was run.`;
    return new SandboxError(error.code, message, { cause: error });
  }
  const [, flag] = Object.entries(flagByList).find(([list]) => String(field).includes(list)) ?? [];
  return flag && args.has(flag) ? usageError(`--${flag} is not usable. ${error.message}`) : error;
}
