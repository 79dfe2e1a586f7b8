import { SandboxError } from '../../../support/errors/sandbox-error.ts';

/** A machine as the user names it, before the config is applied. */
export interface Destination {
  readonly host: string;
  readonly username?: string | undefined;
  readonly port?: number | undefined;
}

const form =
  /^(?:ssh:\/\/)?(?:(?<user>.+)@)?(?:\[(?<bracketed>.+)\]|(?<plain>[^:@]+|[^[\]@]*:[^[\]@]*:[^[\]@]*))(?::(?<port>\d+))?$/;

// The config's commands get these names as text, so they must mean nothing to a shell or as an option.
const unsafeHost = /^-|[\p{Cc}\s'`"$\\;&<>|(){},*?]/u;
const unsafeUser = /(^|\s)-|[\p{Cc}'`"$;&<>|(){}]|\\$/u;

function refuse(field: string, problem: string): never {
  throw new SandboxError('InvalidInput', `Cannot connect over SSH: ${problem}.`, { details: { field } });
}

/** Reads `[user@]host[:port]`. What is `given` apart from it wins. */
export function parseDestination(text: string, given: Omit<Destination, 'host'> = {}): Destination {
  const parts = form.exec(text.trim())?.groups;
  const host = parts?.bracketed ?? parts?.plain;
  if (parts?.user?.includes(':')) refuse('host', 'a password does not belong in the host. Pass it as `password`');
  if (host === undefined) refuse('host', 'the host must have the form [user@]host[:port]');
  const username = given.username ?? parts?.user;
  const port = given.port ?? (parts?.port === undefined ? undefined : Number(parts.port));
  const rule = 'starts with a dash or holds a character that a shell would read';
  if (unsafeHost.test(host)) refuse('host', `the host name ${JSON.stringify(host)} ${rule}`);
  if (unsafeUser.test(username ?? '')) refuse('username', `the user name ${JSON.stringify(username)} ${rule}`);
  if (port !== undefined && (port < 1 || port > 65_535)) refuse('host', `the port ${port} is not from 1 to 65535`);
  return { host, username, port };
}
