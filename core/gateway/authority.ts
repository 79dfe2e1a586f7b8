import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { authorityExtensions, serverExtensions, signCertificate } from './certificate.ts';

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

const keptCertificates = 256;

const generateKey = (): KeyObject => generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;

const toPem = (key: KeyObject): string => key.export({ type: 'pkcs8', format: 'pem' }).toString();

export function createAuthority(): Authority {
  const key = generateKey();
  return { certificate: signCertificate(key, key, 3650, authorityExtensions()), key: toPem(key) };
}

export function issueCertificate(authority: Authority, host: string): ServerCertificate {
  const key = generateKey();
  const extensions = serverExtensions(isIP(host) === 0 ? host : Uint8Array.from(ipaddr.parse(host).toByteArray()));
  return { cert: signCertificate(key, createPrivateKey(authority.key), 365, extensions), key: toPem(key) };
}

/** Gives what a TLS server needs to answer as a host, to clients that trust the authority. */
export function createIssuer(authority: Authority): (host: string) => ServerCertificate {
  const issued = new Map<string, ServerCertificate>();
  return (host) => {
    // A wildcard rule covers any number of hosts.
    if (issued.size > keptCertificates) issued.clear();
    const certificate = issued.get(host) ?? issueCertificate(authority, host);
    issued.set(host, certificate);
    return certificate;
  };
}
