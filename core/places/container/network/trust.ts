import { mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { bundleVariables } from '../../../supervisor/network/environment.ts';
import { type GatewayFiles, sharedNames } from '../../../supervisor/network/files.ts';
import { mergedTrustStore } from '../../../supervisor/network/java-roots.ts';
import { javaCertificates, systemBundles } from '../../../supervisor/network/machine-roots.ts';
import { pemCertificates, settleAuthority, systemRoots } from '../../../supervisor/network/trust.ts';
import { unwrap } from '../../../support/errors/result.ts';
import type { Content, Machine } from '../../../support/generated/types.ts';
import type { Variables } from '../inside/environment.ts';
import { trust } from '../inside/paths.ts';

/** Several times any system's list. The container chooses what is read. */
const largestBundle = 4 * 1024 * 1024;

const javaStoresOf = ({ JAVA_HOME }: Variables): string[] => [
  '/etc/ssl/certs/java/cacerts',
  '/etc/pki/java/cacerts',
  ...(JAVA_HOME ? ['lib', 'jre/lib'].map((lib) => posix.join(JAVA_HOME, lib, 'security/cacerts')) : []),
];

interface Publishing {
  readonly machine: Machine;
  readonly files: GatewayFiles;
  /** The image's own variables. */
  readonly image: Variables;
  readonly signal: AbortSignal | undefined;
}

/**
 * Writes what programs in the container trust: what the image trusts, the sandbox's authority, and the caller's
 * `extra` ones. The files are in memory, so a snapshot has none, and a copy trusts only its own authority.
 */
export async function publishTrustInside(to: Publishing, extra: readonly string[]): Promise<void> {
  const { machine, files, image, signal } = to;
  const read = async (path: string): Promise<Buffer> =>
    Buffer.from(await machine.readFile({ path, length: largestBundle, signal }).unwrapOr(new Uint8Array()));
  const readAll = (paths: readonly string[]): Promise<Buffer[]> => Promise.all([...new Set(paths)].map(read));
  const certificatesIn = async (paths: readonly string[]): Promise<string[]> =>
    (await readAll(paths)).flatMap((bytes) => pemCertificates(bytes.toString()));
  const write = (name: string, content: Content): Promise<void> =>
    unwrap(machine.writeFile({ path: posix.join(trust, name), content, parents: true, signal }));

  mkdirSync(files.shared, { recursive: true, mode: 0o700 });
  const [published, authority] = await Promise.all([
    certificatesIn([posix.join(trust, sharedNames.extraRoots)]),
    settleAuthority(files),
  ]);
  const own = [...pemCertificates(authority.certificate), ...extra];
  if (own.every((certificate) => published.includes(certificate))) return;

  const [system, named, forNode, stores] = await Promise.all([
    certificatesIn(systemBundles),
    certificatesIn(bundleVariables.flatMap((name) => image[name] || [])),
    certificatesIn(image.NODE_EXTRA_CA_CERTS ? [image.NODE_EXTRA_CA_CERTS] : []),
    readAll(javaStoresOf(image)),
  ]);
  // A slim image has no list, and its programs would trust less than with the ones that they carry.
  const all = [...new Set([...own, ...named, ...(system.length > 0 ? system : await systemRoots())])];
  await Promise.all([
    write(sharedNames.allRoots, `${all.join('\n')}\n`),
    write(sharedNames.javaRoots, mergedTrustStore(all, stores.flatMap(javaCertificates))),
  ]);
  // Last, since it stands for all three.
  await write(sharedNames.extraRoots, `${[...own, ...forNode].join('\n')}\n`);
}
