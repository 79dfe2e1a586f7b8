import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { callerPath, entriesOf, realPathOf } from '../store/paths.ts';

/** Where systems keep their authorities as PEM. */
export const systemBundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

const pathsIn = (directory: string): string[] => entriesOf(directory).map(({ name }) => join(directory, name));

/** The real paths of the trust stores of the Javas that the caller, the system and the managers in `toolchains` have. */
export function javaStores(toolchains: readonly string[]): string[] {
  const programs = callerPath().flatMap((entry) => (existsSync(`${entry}/java`) && realPathOf(`${entry}/java`)) || []);
  const collections = ['/usr/lib/jvm', '/usr/lib64/jvm', ...toolchains.map((path) => join(path, 'java'))];
  const homes = [
    ...programs.map((program) => join(program, '../..')),
    ...(process.env.JAVA_HOME ? [process.env.JAVA_HOME] : []),
    ...collections.filter((path) => existsSync(path)).flatMap(pathsIn),
  ];
  const stores = homes.flatMap((home) => ['lib', 'jre/lib'].map((lib) => join(home, lib, 'security/cacerts')));
  return [...new Set(stores.flatMap((path) => (existsSync(path) && realPathOf(path)) || []))];
}

const [sequence, bitString] = [0x30, 0x03];

/** Where the content of a DER element starts and ends, if one with this tag is at `at`. */
function element(bytes: Buffer, at: number, tag: number): { start: number; end: number } | undefined {
  const first = bytes[at + 1] ?? 0;
  const more = first > 0x80 ? first - 0x80 : 0;
  const start = at + 2 + more;
  if (bytes[at] !== tag || more > 2 || start > bytes.length) return undefined;
  return { start, end: start + (more > 0 ? bytes.readUIntBE(at + 2, more) : first) };
}

/** A certificate of any version is a sequence of exactly three things: what is signed, the method and the signature. */
function certificateAt(bytes: Buffer, at: number): Buffer | undefined {
  const whole = element(bytes, at, sequence);
  const signed = whole && element(bytes, whole.start, sequence);
  const method = signed && element(bytes, signed.end, sequence);
  const signature = method && element(bytes, method.end, bitString);
  return signature && signature.end === whole?.end && whole.end <= bytes.length
    ? bytes.subarray(at, whole.end)
    : undefined;
}

/** The authorities in a Java trust store. Both of its formats, JKS and PKCS #12 with no password, hold them as DER. */
export function javaCertificates(store: Buffer): Buffer[] {
  const found: Buffer[] = [];
  for (let at = store.indexOf(sequence); at !== -1; ) {
    const certificate = certificateAt(store, at);
    if (certificate) found.push(certificate);
    at = store.indexOf(sequence, at + (certificate?.length ?? 1));
  }
  return found;
}

export const certificatesInStore = (path: string): Buffer[] => javaCertificates(readFileSync(path));
