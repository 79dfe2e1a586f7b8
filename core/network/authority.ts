import { createPrivateKey, KeyObject, randomUUID, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { gatewayLimits } from './limits.ts';

/** A certificate authority, in PEM. */
export interface Authority {
  readonly certificate: string;
  readonly key: string;
}

/** A server's certificate and key, in PEM. */
export interface ServerCertificate {
  readonly cert: string;
  readonly key: string;
}

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const dayMs = 24 * 60 * 60_000;

async function loadX509(): Promise<typeof import('@peculiar/x509')> {
  // The library refuses to load without it.
  await import('reflect-metadata');
  return import('@peculiar/x509');
}

const generateKeys = (): Promise<webcrypto.CryptoKeyPair> =>
  webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);

const toPem = (key: webcrypto.CryptoKey): string =>
  KeyObject.from(key).export({ type: 'pkcs8', format: 'pem' }).toString();

/** Starts a day early, for a clock that is set back. */
const validFor = (days: number): { notBefore: Date; notAfter: Date } => ({
  notBefore: new Date(Date.now() - dayMs),
  notAfter: new Date(Date.now() + days * dayMs),
});

export async function createAuthority(): Promise<Authority> {
  const [x509, keys] = await Promise.all([loadX509(), generateKeys()]);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=Sandbay sandbox ${randomUUID()}`,
    keys,
    signingAlgorithm: algorithm,
    ...validFor(3650),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return { certificate: `${certificate.toString('pem')}\n`, key: toPem(keys.privateKey) };
}

export async function issueCertificate(authority: Authority, host: string): Promise<ServerCertificate> {
  const [x509, keys] = await Promise.all([loadX509(), generateKeys()]);
  const issuer = new x509.X509Certificate(authority.certificate);
  const issuerKey = createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' });
  const certificate = await x509.X509CertificateGenerator.create({
    // A common name holds only 64 characters, and clients read the alternative name.
    subject: 'CN=Sandbay gateway',
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await webcrypto.subtle.importKey('pkcs8', issuerKey, algorithm, false, ['sign']),
    signingAlgorithm: algorithm,
    ...validFor(365),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension([{ type: isIP(host) === 0 ? 'dns' : 'ip', value: host }]),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
    ],
  });
  return { cert: certificate.toString('pem'), key: toPem(keys.privateKey) };
}

/** Gives what a TLS server needs to answer as a host, to clients that trust the authority. */
export function createIssuer(authority: Authority): (host: string) => Promise<ServerCertificate> {
  const issued = new Map<string, Promise<ServerCertificate>>();
  return (host) => {
    // A wildcard rule covers any number of hosts.
    if (issued.size > gatewayLimits.certificates) issued.clear();
    const certificate = issued.get(host) ?? issueCertificate(authority, host);
    issued.set(host, certificate);
    return certificate;
  };
}
