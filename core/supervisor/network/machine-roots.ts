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

/** A certificate starts with two DER sequences, each with a length of two bytes, and then says that it is X.509 v3. */
const version3 = Buffer.from('a003020102', 'hex');

/** The authorities in a Java trust store. Both of its formats, JKS and PKCS #12 with no password, hold them as DER. */
export function certificatesInStore(path: string): Buffer[] {
  const store = readFileSync(path);
  const found: Buffer[] = [];
  for (let at = store.indexOf(version3, 8); at !== -1; at = store.indexOf(version3, at + 1)) {
    if (store.readUInt16BE(at - 8) !== 0x3082 || store.readUInt16BE(at - 4) !== 0x3082) continue;
    found.push(store.subarray(at - 8, at - 4 + store.readUInt16BE(at - 6)));
  }
  return found;
}
