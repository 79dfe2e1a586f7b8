import ssh2, { type ParsedKey, type SigningRequestOptions } from 'ssh2';
import { messageOf } from '../../../support/errors/convert.ts';
import type { SshOptions } from '../../../support/generated/types.ts';
import type { Settings } from '../config/settings.ts';
import { readText } from '../config/values.ts';
import { ask, type Login } from './secrets.ts';

/** A key to offer. It is asked to sign, and so to be unlocked, only if the server would take it. */
export interface Identity {
  readonly name: string;
  readonly key: ParsedKey;
  sign(data: Buffer, options: SigningRequestOptions): Promise<Buffer | undefined>;
}

function parse(data: string | Buffer | undefined, passphrase?: string): ParsedKey | undefined {
  const key = data === undefined ? undefined : ssh2.utils.parseKey(data, passphrase);
  return key instanceof Error ? undefined : key;
}

/** OpenSSH's format has the public key in the clear, after the names of the cipher and its settings. */
function publicPart(text: string): Buffer | undefined {
  const bytes = Buffer.from(/BEGIN OPENSSH PRIVATE KEY-+([^-]+)/.exec(text)?.[1] ?? '', 'base64');
  const skip = (at: number): number =>
    at + 4 > bytes.length ? Number.POSITIVE_INFINITY : at + 4 + bytes.readUInt32BE(at);
  const start = skip(skip(skip('openssh-key-v1\0'.length))) + 4;
  return skip(start) <= bytes.length ? bytes.subarray(start + 4, skip(start)) : undefined;
}

async function fromFile(
  login: Login,
  file: string,
  passphrase: SshOptions['passphrase'],
): Promise<Identity | undefined> {
  const note = (problem: string): undefined => void login.notes.push(problem);
  const text = (await readText(file).catch((error) => note(messageOf(error))))?.trim();
  if (text === undefined) return undefined;
  const open = parse(text);

  async function unlock(): Promise<ParsedKey | undefined> {
    if (open) return open.isPrivateKey() ? open : note(`${file} is a public key, and no agent holds its private half.`);
    const phrase = login.remembered.get(file) ?? (await ask(login, 'passphrase', passphrase, { file }));
    if (phrase === undefined) return note(`${file} is locked: pass \`passphrase\`, or add it to the agent.`);
    const key = parse(text, phrase);
    if (key) login.remembered.set(file, phrase);
    else login.remembered.delete(file);
    return key ?? note(`The passphrase does not unlock ${file}.`);
  }

  const visible = open ?? parse(publicPart(text)) ?? parse((await readText(`${file}.pub`))?.trim());
  if (!visible && !/^(Proc-Type: 4,ENCRYPTED|Encryption: aes)/m.test(text))
    return note(
      `${file} is not an RSA, ECDSA or Ed25519 key in a format of OpenSSH: \`ssh-keygen -p -f\` converts one.`,
    );
  const key = visible ?? (await unlock());
  return (
    key && {
      name: file,
      key,
      sign: async (data, { hash }) => (key.isPrivateKey() ? key : await unlock())?.sign(data, hash),
    }
  );
}

async function fromAgent(login: Login, path: string | undefined): Promise<Identity[]> {
  if (path === undefined) return [];
  const agent = new ssh2.OpenSSHAgent(path);
  const note = (error: unknown): unknown =>
    error && login.notes.push(`The agent at ${path} failed: ${messageOf(error)}.`);
  const call = <T>(send: (done: (error: unknown, value?: T) => void) => void): Promise<T | undefined> =>
    new Promise((resolve) =>
      send((error, value) => {
        note(error);
        resolve(value);
      }),
    );
  const keys = await call<unknown[]>((done) => agent.getIdentities(done));
  return (keys ?? []).filter(isKey).map((key) => ({
    name: `the agent's key "${key.comment}"`,
    key,
    sign: (data, options) => login.patiently(() => call<Buffer>((done) => agent.sign(key, data, options, done))),
  }));
}

const isKey = (value: unknown): value is ParsedKey =>
  typeof value === 'object' && value !== null && 'getPublicSSH' in value;

/** In OpenSSH's order: configured keys that the agent holds, its other keys, then the remaining files. */
export async function* identities(
  login: Login,
  settings: Settings,
  passphrase: SshOptions['passphrase'],
): AsyncGenerator<Identity> {
  const files: Identity[] = [];
  for (const file of settings.identityFiles) {
    const identity = await fromFile(login, file, passphrase);
    if (identity) files.push(identity);
  }
  const needsAgent = !settings.identitiesOnly || files.some(({ key }) => !key.isPrivateKey());
  const held = needsAgent ? await fromAgent(login, settings.agent) : [];
  const among = (list: Identity[], { key }: Identity): boolean =>
    list.some((other) => other.key.getPublicSSH().equals(key.getPublicSSH()));
  yield* held.filter((identity) => among(files, identity));
  if (!settings.identitiesOnly) yield* held.filter((identity) => !among(files, identity));
  yield* files.filter((identity) => !among(held, identity));
}
