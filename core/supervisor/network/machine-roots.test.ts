import { randomBytes, X509Certificate } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { scene } from '../confine/fixtures/harness.ts';
import { GatewayFiles, sharedNames } from './files.ts';
import { javaTrustStore } from './java-roots.ts';
import { certificatesInStore } from './machine-roots.ts';
import { publishTrust, trustStandIns } from './trust.ts';

// Version 1, as `openssl x509 -req -signkey` long made them, and with an Ed25519 key, which makes it tiny.
const oldAndSmall = `MIHSMIGFAhQTEkftOCsOr1L16XXPV2bQhON9CDAFBgMrZXAwDDEKMAgGA1UEAwwB
YTAeFw0yNjEyMzExMTEyNTRaFw0yNzAxMzAxMTEyNTRaMAwxCjAIBgNVBAMMAWEw
KjAFBgMrZXADIQATS2ccCnP1oNq1GN7pohGf7mpx/Dn0XJrkVAv4/CMgvTAFBgMr
ZXADQQAtviY+32XK2lZiXKOxlYpWAqiFkIB9OpSk4A8V/ywwB2SCRZZmsJiFTiGK
Ig73SJ/hD5dw3unbG/szO8ZxtxkC`;

test('a Java store gives up its authorities, of any version and size, and a cut one those that are whole', () => {
  const all = [...rootCertificates.map((pem) => new X509Certificate(pem).raw), Buffer.from(oldAndSmall, 'base64')];
  const [store, path] = [javaTrustStore(all), scene().at('cacerts')];
  const read = (bytes) => {
    writeFileSync(path, bytes);
    return certificatesInStore(path).map((der) => der.toString('base64'));
  };
  const expected = all.map((der) => der.toString('base64'));
  expect(read(store)).toEqual(expected);
  expect(read(store.subarray(0, -30))).toEqual(expected.slice(0, -1));
});

test('a sandbox whose last jail had no store for Java gets one', async () => {
  const files = new GatewayFiles(randomBytes(8).toString('hex'));
  onTestFinished(() => rmSync(dirname(files.control.directory), { recursive: true }));
  mkdirSync(files.shared, { recursive: true, mode: 0o700 });
  writeFileSync(join(files.shared, sharedNames.extraRoots), '');
  trustStandIns(files, [], () => false);
  await publishTrust(files, []);
  expect(certificatesInStore(join(files.shared, sharedNames.javaRoots)).length).toBeGreaterThan(1);
});
