import { accessSync, constants } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Result } from 'neverthrow';
import { runtimeDirectory } from '../../machine/host/start/runtime-directory.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Settings } from './config/settings.ts';
import type { Attempt } from './login/log-in.ts';
import type { Credentials } from './login/methods.ts';
import { logInWithOpenSsh } from './openssh/log-in.ts';
import type { SshRemote } from './route.ts';

const withSsh2 = async (attempt: Attempt): Promise<SshRemote> =>
  (await import('./login/log-in.ts')).logInWithSsh2(attempt);

async function hasByteOrderMark(files: readonly string[]): Promise<boolean> {
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  return texts.some((text) => text.startsWith('\uFEFF'));
}

/** A container's /tmp can be read-only. */
const hasRoomForSocket = (): boolean =>
  Result.fromThrowable(() => accessSync(runtimeDirectory(), constants.W_OK))().isOk();

/** OpenSSH's client takes a secret only from a prompt. */
export const usesOpenSsh = ({ hasOpenSsh }: Settings, { password, passphrase }: Credentials): boolean =>
  hasOpenSsh && password === undefined && passphrase === undefined;

/** Logs in to one host: with OpenSSH's client where it can, and otherwise with ssh2. */
export async function logIn(attempt: Attempt, jump: SshRemote | undefined): Promise<SshRemote> {
  const { settings, signal } = attempt;
  if (!usesOpenSsh(settings, attempt) || (jump && !jump.socket) || !hasRoomForSocket()) return withSsh2(attempt);

  // It misses a known host that follows a byte order mark, and so would take a changed key for a new one.
  const misreads = await hasByteOrderMark(settings.userKnownHosts);
  const overrides = { ...settings.overrides, ...(misreads && { acceptNewHostKey: false }) };
  return logInWithOpenSsh({ ...settings, overrides }, jump, signal).catch(async (error) => {
    // Only the jump host's own connection is told whether the forwarding is forbidden or nothing answers.
    if (jump && SandboxError.isInstance(error) && error.message.includes('Stdio forwarding request failed'))
      (await attempt.route(signal ?? new AbortController().signal)).sock.destroy();
    if (!SandboxError.isInstance(error) || error.code !== 'Authentication') throw error;
    if (misreads && error.details.hostKey === 'unknown') return withSsh2(attempt);
    // It skips a key file with CRLF, or one that others can read, as a container's mounted secret often is.
    if (error.message.includes(' Load key "')) return withSsh2(attempt).catch(() => Promise.reject(error));
    throw error;
  });
}
