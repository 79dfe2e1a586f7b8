import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Authority } from '../../gateway/authority.ts';
import { replaceFile } from '../../support/caller/replace-file.ts';
import { ignoring, toSandboxError } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type GatewayFiles, sharedNames } from './files.ts';
import { javaTrustStore } from './java-roots.ts';

const systemBundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Certificates alone: a PEM file may hold a private key too, which must not reach the jail. */
const certificatesIn = (path: string): string[] =>
  readFileSync(path, 'utf8')
    .replaceAll('\r', '')
    .match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];

export async function systemRoots(): Promise<readonly string[]> {
  const bundle = systemBundles.find((path) => existsSync(path));
  return bundle ? certificatesIn(bundle) : (await import('node:tls')).rootCertificates;
}

function namedCertificates(path: string): string[] {
  let found: string[];
  try {
    found = certificatesIn(path);
  } catch (error) {
    throw toSandboxError(error, `use ${path} in \`extraCertificates\``);
  }
  if (found.length > 0) return found;
  throw new SandboxError('InvalidInput', `${path}, in \`extraCertificates\`, holds no certificate. Give a PEM file.`);
}

/** Node and OpenSSL carry on when such a variable names nothing readable, so the caller trusts nothing by it. */
function inheritedCertificates(name: string): string[] {
  try {
    return certificatesIn(process.env[name] ?? '');
  } catch {
    return [];
  }
}

/** The authorities that the caller trusts beyond the system's. */
export const callerCertificates = (paths: readonly string[]): string[] => [
  ...new Set([
    ...paths.flatMap(namedCertificates),
    ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'].flatMap(inheritedCertificates),
  ]),
];

export const readAuthority = (files: GatewayFiles): Authority => JSON.parse(readFileSync(files.authority, 'utf8'));

/** Of callers that race, one makes the authority that all use. */
async function settleAuthority(files: GatewayFiles): Promise<Authority> {
  if (existsSync(files.authority)) return readAuthority(files);
  const { createAuthority } = await import('../../gateway/authority.ts');
  const temporary = `${files.authority}.${randomUUID()}`;
  writeFileSync(temporary, JSON.stringify(createAuthority()), { mode: 0o600 });
  try {
    linkSync(temporary, files.authority);
  } catch (error) {
    ignoring('EEXIST')(error);
  } finally {
    rmSync(temporary);
  }
  return readAuthority(files);
}

const underWay = new Map<string, Promise<unknown>>();

/** Makes the authority while the jail starts, when its caller would only wait. `publishTrust` reports a failure. */
export function anticipateTrust(files: GatewayFiles): void {
  mkdirSync(files.shared, { recursive: true, mode: 0o700 });
  const settled = setImmediate().then(() => settleAuthority(files));
  underWay.set(
    files.authority,
    settled.catch(() => {}).finally(() => underWay.delete(files.authority)),
  );
}

/**
 * Writes what programs in the jail trust. Node reads that as it starts, so the sandbox's authority must
 * be there before the first command, whether or not a rule ever needs it.
 */
export async function publishTrust(files: GatewayFiles, extra: readonly string[]): Promise<void> {
  const allRoots = join(files.shared, sharedNames.allRoots);
  if (extra.length === 0 && existsSync(allRoots)) return;
  await underWay.get(files.authority);
  const own = [(await settleAuthority(files)).certificate.trim(), ...extra];
  replaceFile(join(files.shared, sharedNames.extraRoots), `${own.join('\n')}\n`);
  const all = [...new Set([...own, ...(await systemRoots())])];
  replaceFile(join(files.shared, sharedNames.javaRoots), javaTrustStore(all));
  replaceFile(allRoots, `${all.join('\n')}\n`);
}
