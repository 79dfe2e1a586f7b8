import { createHash, createPublicKey, type KeyObject, randomBytes, sign } from 'node:crypto';
import * as asn1 from 'asn1js';

// The structures and numbers are those of RFC 5280. X.509 libraries patch the global `Reflect`, or load slowly.
type Value = asn1.AsnType;

const ids = {
  commonName: '2.5.4.3',
  subjectKeyIdentifier: '2.5.29.14',
  keyUsage: '2.5.29.15',
  subjectAltName: '2.5.29.17',
  basicConstraints: '2.5.29.19',
  authorityKeyIdentifier: '2.5.29.35',
  extendedKeyUsage: '2.5.29.37',
  serverAuth: '1.3.6.1.5.5.7.3.1',
  ecdsaWithSha256: '1.2.840.10045.4.3.2',
};
const contextSpecific = 3;
const dayMs = 24 * 60 * 60_000;

const sequence = (...value: Value[]): Value => new asn1.Sequence({ value });
const id = (name: keyof typeof ids): Value => new asn1.ObjectIdentifier({ value: ids[name] });
const yes = (): Value => new asn1.Boolean({ value: true });
const explicit = (tagNumber: number, value: Value): Value =>
  new asn1.Constructed({ idBlock: { tagClass: contextSpecific, tagNumber }, value: [value] });
const implicit = (tagNumber: number, valueHex: Uint8Array): Value =>
  new asn1.Primitive({ idBlock: { tagClass: contextSpecific, tagNumber }, valueHex });

const extension = (name: keyof typeof ids, value: Value, critical = false): Value =>
  sequence(id(name), ...(critical ? [yes()] : []), new asn1.OctetString({ valueHex: value.toBER() }));

const keyUsage = (bits: number, unusedBits: number): Value =>
  extension('keyUsage', new asn1.BitString({ valueHex: Uint8Array.of(bits), unusedBits }), true);

/** May sign certificates and revocation lists, but no further authority. */
export const authorityExtensions = (): Value[] => [
  extension('basicConstraints', sequence(yes(), new asn1.Integer({ value: 0 })), true),
  keyUsage(0b0000_0110, 1),
];

/** May sign handshakes as the server of one name, or of the address with these bytes. */
export const serverExtensions = (host: string | Uint8Array): Value[] => [
  extension('basicConstraints', sequence(), true),
  keyUsage(0b1000_0000, 7),
  extension('extendedKeyUsage', sequence(id('serverAuth'))),
  extension('subjectAltName', sequence(typeof host === 'string' ? implicit(2, Buffer.from(host)) : implicit(7, host))),
];

/** A key's holder is named after the key, so that issuing needs nothing from the issuer's certificate. */
function holderOf(key: KeyObject): { publicKey: Value; identifier: Buffer; name: Value } {
  const publicKey = createPublicKey(key).export({ type: 'spki', format: 'der' });
  const identifier = createHash('sha256').update(publicKey).digest().subarray(0, 20);
  const commonName = new asn1.Utf8String({ value: `Sandbay ${identifier.toString('hex')}` });
  const name = sequence(new asn1.Set({ value: [sequence(id('commonName'), commonName)] }));
  return { publicKey: asn1.fromBER(publicKey).result, identifier, name };
}

function inDays(days: number): Value {
  const valueDate = new Date(Math.floor(Date.now() / 1000) * 1000 + days * dayMs);
  return valueDate.getUTCFullYear() < 2050 ? new asn1.UTCTime({ valueDate }) : new asn1.GeneralizedTime({ valueDate });
}

/** Gives a certificate in PEM. Both keys are private EC keys. */
export function signCertificate(key: KeyObject, issuerKey: KeyObject, days: number, extensions: Value[]): string {
  const [subject, issuer] = [holderOf(key), holderOf(issuerKey)];
  const algorithm = sequence(id('ecdsaWithSha256'));
  const identifiers = [
    extension('subjectKeyIdentifier', new asn1.OctetString({ valueHex: subject.identifier })),
    extension('authorityKeyIdentifier', sequence(implicit(0, issuer.identifier))),
  ];
  const body = sequence(
    explicit(0, new asn1.Integer({ value: 2 })),
    // The first byte keeps the serial number positive and in its shortest form.
    new asn1.Integer({ valueHex: Uint8Array.of(1, ...randomBytes(15)) }),
    algorithm,
    issuer.name,
    // It starts a day early, for a clock that is set back.
    sequence(inDays(-1), inDays(days)),
    subject.name,
    subject.publicKey,
    explicit(3, sequence(...extensions, ...identifiers)),
  );
  const signature = new asn1.BitString({ valueHex: sign('sha256', Buffer.from(body.toBER()), issuerKey) });
  const base64 = Buffer.from(sequence(body, algorithm, signature).toBER()).toString('base64');
  return `-----BEGIN CERTIFICATE-----\n${base64.replace(/.{1,64}/g, '$&\n')}-----END CERTIFICATE-----\n`;
}
