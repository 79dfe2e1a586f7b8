import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Authority } from '../../gateway/authority.ts';
import { replaceFile } from '../../support/caller/replace-file.ts';
import { ignoring, toSandboxError } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { realPathOf } from '../store/paths.ts';
import { type GatewayFiles, sharedNames } from './files.ts';
import { mergedTrustStore } from './java-roots.ts';
import { certificatesInStore, javaStores, systemBundles } from './machine-roots.ts';

/** Certificates alone: a PEM file may hold a private key too, which must not reach the jail. */
export const pemCertificates = (text: string): string[] =>
  text.replaceAll('\r', '').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];

const certificatesIn = (path: string): string[] => pemCertificates(readFileSync(path, 'utf8'));

export async function systemRoots(): Promise<readonly string[]> {
  const bundle = systemBundles.find((path) => existsSync(path));
  // A supervisor on another machine is compiled from text, and cannot `import()`.
  return bundle ? certificatesIn(bundle) : process.getBuiltinModule('node:tls').rootCertificates;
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
function inheritedCertificates(path: string): string[] {
  try {
    return certificatesIn(path);
  } catch {
    return [];
  }
}

/** The authorities that the caller trusts beyond the system's. */
export function callerCertificates(paths: readonly string[]): string[] {
  // Often all of them name one large bundle.
  const named = new Set(paths);
  const inherited = new Set(['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'].flatMap((name) => process.env[name] ?? []));
  return [
    ...new Set([
      ...[...named].flatMap(namedCertificates),
      ...[...inherited].filter((path) => !named.has(path)).flatMap(inheritedCertificates),
    ]),
  ];
}

export const readAuthority = (files: GatewayFiles): Authority => JSON.parse(readFileSync(files.authority, 'utf8'));

/** Of callers that race, one makes the authority that all use. */
export async function settleAuthority(files: GatewayFiles): Promise<Authority> {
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

/**
 * The files to show in place of the machine's lists of authorities, so that a program which reads no variable trusts
 * the sandbox's too. They are empty until `publishTrust`. `isFixed` tells which paths the sandbox cannot change.
 */
export function trustStandIns(
  files: GatewayFiles,
  toolchains: readonly string[],
  isFixed: (path: string) => boolean,
): Record<string, string> {
  const bundles = systemBundles.flatMap((path) => realPathOf(path) ?? []).filter(isFixed);
  // One with a password is left as it is, since its own authorities would be lost.
  const stores = javaStores(toolchains).filter((path) => isFixed(path) && certificatesInStore(path).length > 0);
  const [allRoots, javaRoots] = [join(files.shared, sharedNames.allRoots), join(files.shared, sharedNames.javaRoots)];
  mkdirSync(files.shared, { recursive: true, mode: 0o700 });
  for (const path of [allRoots, javaRoots]) appendFileSync(path, '', { mode: 0o600 });
  replaceFile(files.javaStores, stores.join('\0'));
  return Object.fromEntries([...bundles.map((path) => [path, allRoots]), ...stores.map((path) => [path, javaRoots])]);
}

/** A new file would not show through the jail's mount of the old one. */
function overwrite(path: string, content: Buffer): void {
  appendFileSync(path, '', { mode: 0o600 });
  writeFileSync(path, content, { flag: 'r+' });
  truncateSync(path, content.length);
}

/** What a Java trusted before, such as a company's authority that was imported with keytool, it still trusts. */
function forJava(files: GatewayFiles, certificates: readonly string[]): Buffer {
  const stores = existsSync(files.javaStores)
    ? readFileSync(files.javaStores, 'utf8').split('\0').filter(existsSync)
    : [];
  return mergedTrustStore(certificates, stores.flatMap(certificatesInStore));
}

const underWay = new Map<string, Promise<unknown>>();

/** Makes the authority while the jail starts, when its caller would only wait. `publishTrust` reports a failure. */
export function anticipateTrust(files: GatewayFiles): void {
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
  const extraRoots = join(files.shared, sharedNames.extraRoots);
  const javaRoots = join(files.shared, sharedNames.javaRoots);
  // A jail of an earlier release left none for Java, whose own store the empty file would now hide.
  const isPublished = existsSync(extraRoots) && Boolean(statSync(javaRoots, { throwIfNoEntry: false })?.size);
  if (extra.length === 0 && isPublished) return;
  await underWay.get(files.authority);
  const own = [(await settleAuthority(files)).certificate.trim(), ...extra];
  const all = [...new Set([...own, ...(await systemRoots())])];
  overwrite(javaRoots, forJava(files, all));
  overwrite(join(files.shared, sharedNames.allRoots), Buffer.from(`${all.join('\n')}\n`));
  replaceFile(extraRoots, `${own.join('\n')}\n`);
}
