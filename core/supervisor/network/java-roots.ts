import { createHash } from 'node:crypto';

/** It guards nothing: the store holds only public certificates, and Java reads those without it. */
const password = 'changeit';

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

const text = (ascii: string): Buffer => Buffer.concat([int32(ascii.length).subarray(2), Buffer.from(ascii)]);

/** Java reads no PEM, so this gives the certificates as a JKS trust store, which every version of it reads. */
export function javaTrustStore(certificates: readonly Buffer[]): Buffer {
  const [magic, version, trustedEntry, noDate] = [0xfeedfeed, 2, 2, Buffer.alloc(8)];
  const entries = certificates.flatMap((der, at) => [
    int32(trustedEntry),
    text(String(at)),
    noDate,
    text('X.509'),
    int32(der.length),
    der,
  ]);
  const body = Buffer.concat([int32(magic), int32(version), int32(certificates.length), ...entries]);
  const digest = createHash('sha1')
    .update(Buffer.from(password, 'utf16le').swap16())
    .update('Mighty Aphrodite')
    .update(body);
  return Buffer.concat([body, digest.digest()]);
}

/** One store with certificates in PEM, and those that Java's own stores hold. */
export function mergedTrustStore(pems: readonly string[], known: readonly Buffer[]): Buffer {
  const all = [...pems.map((pem) => Buffer.from(pem.replace(/-----[A-Z ]+-----/g, ''), 'base64')), ...known];
  // The end of its signature tells one certificate from another.
  return javaTrustStore([...new Map(all.map((der) => [der.toString('latin1', der.length - 32), der])).values()]);
}
