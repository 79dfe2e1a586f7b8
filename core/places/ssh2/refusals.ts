// What a server refuses, in the same words whichever client asked.
import type { Duplex } from 'node:stream';
import { SandboxError } from '../../support/errors/sandbox-error.ts';

export const loopback = '127.0.0.1';

/** OpenSSH frees a session's place a moment after it reports the end. A refused one ran nothing. */
export const retryDelaysMs = [5, 50, 250];

export function noSession(label: string, cause?: unknown): SandboxError {
  const remedy = 'the server refused another session. See MaxSessions in its sshd_config';
  return new SandboxError('LimitExceeded', `Cannot start a command on ${label}: ${remedy}.`, { cause });
}

export function noCommands(label: string, said: string, cause?: unknown): SandboxError {
  const message = `Cannot start a command on ${label}: the server runs no commands for this account. ${said}`;
  return new SandboxError('PermissionDenied', message.trim(), { cause });
}

export function notConnected(
  label: string,
  host: string,
  port: number,
  forbidden: boolean,
  cause?: unknown,
): SandboxError {
  const action = `Cannot connect to port ${port} of ${host} from ${label}`;
  if (!forbidden) return new SandboxError('NotFound', `${action}: nothing answers there.`, { cause });
  const remedy = 'the server forbids forwarding. See AllowTcpForwarding and PermitOpen in its sshd_config';
  return new SandboxError('PermissionDenied', `${action}: ${remedy}.`, { cause });
}

/** Connects to a server that listens on either loopback address. */
export const onEitherLoopback = (connect: (host: string) => Promise<Duplex>): Promise<Duplex> =>
  connect(loopback).catch((error: SandboxError) =>
    error.code === 'NotFound' ? connect('::1').catch(() => Promise.reject(error)) : Promise.reject(error),
  );

/** The server gives no reason, so `connect` asks whether the port is in use. */
export async function notListening(
  label: string,
  port: number,
  connect: () => Promise<Duplex>,
  cause?: unknown,
): Promise<SandboxError> {
  const taken = port !== 0 && (await connect().catch(() => undefined))?.destroy();
  const action = `Cannot listen on port ${port} of ${label}`;
  if (taken) return new SandboxError('AlreadyExists', `${action}: it is in use.`, { cause });
  const remedy = 'the server refused. See AllowTcpForwarding and PermitListen in its sshd_config';
  return new SandboxError('PermissionDenied', `${action}: ${remedy}.`, { cause });
}
