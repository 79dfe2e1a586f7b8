import ssh2, {
  type AnyAuthMethod,
  type AuthHandlerMiddleware,
  type IdentityCallback,
  type ParsedKey,
  type Prompt,
  type SignCallback,
  type SigningRequestOptions,
} from 'ssh2';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { SshOptions } from '../../../support/generated/types.ts';
import type { Settings } from '../config/settings.ts';
import { type Identity, identities } from './keys.ts';
import { isTooShort, permitsMethod, permitsSignature } from './restrictions.ts';
import { ask, type Login } from './secrets.ts';

export type Credentials = Pick<SshOptions, 'passphrase' | 'password'>;

/** Only through an agent does ssh2 offer a key before it needs the private half. */
class OneKey extends ssh2.BaseAgent<ParsedKey> {
  signed = false;
  readonly #identity: Identity;
  readonly #fail: (error: unknown) => void;

  constructor(identity: Identity, fail: (error: unknown) => void) {
    super();
    this.#identity = identity;
    this.#fail = fail;
  }

  getIdentities(done: IdentityCallback<ParsedKey>): void {
    done(null, [this.#identity.key]);
  }

  sign(_key: ParsedKey, data: Buffer, options: SigningRequestOptions | SignCallback, done?: SignCallback): void {
    this.signed = true;
    this.#identity
      .sign(data, typeof options === 'function' ? {} : options)
      .then((signature) => (Buffer.isBuffer(signature) ? done?.(null, signature) : done?.(new Error('Cannot sign.'))))
      .catch(this.#fail);
  }
}

export interface Methods {
  readonly handler: AuthHandlerMiddleware;
  /** Why logging in failed, and what to do. */
  refusal(cause?: unknown): SandboxError;
  succeeded(): void;
}

/** Tries each way of logging in that the server takes: keys, then its prompts, then a password. */
export function loginMethods(
  login: Login,
  settings: Settings,
  { passphrase, password }: Credentials,
  fail: (error: unknown) => void,
): Methods {
  const { hostname: host, port, username } = settings;
  const account = `${username}@${host}:${port}`;
  const tried: string[] = [];
  let allowed: readonly string[] = [];
  let lastPassword: string | undefined;

  async function answer(prompt: string): Promise<string | undefined> {
    // A one-time code is neither the password nor worth remembering.
    const isPassword = /password/i.test(prompt) && !/one-time|otp|new password/i.test(prompt);
    if (!isPassword && typeof password === 'string')
      return void login.notes.push(`To answer ${JSON.stringify(prompt)}, make \`password\` a function.`);
    const known = isPassword ? login.remembered.get(account) : undefined;
    const given = known ?? (await ask(login, 'password', password, { host, username, prompt }));
    if (isPassword) lastPassword = given;
    return given;
  }
  async function answerAll(prompts: Prompt[]): Promise<string[]> {
    const answers: string[] = [];
    for (const { prompt } of prompts) answers.push((await answer(prompt)) ?? '');
    return answers;
  }

  const mayUse = (method: string): boolean => allowed.includes(method) && permitsMethod(settings, method);

  function restricted(identity: Identity): Identity {
    const { name, key } = identity;
    const sign: Identity['sign'] = async (data, options) =>
      permitsSignature(settings, key.type, options.hash) && !isTooShort(settings, key.getPublicSSH())
        ? identity.sign(data, options)
        : void login.notes.push(`The SSH config's PubkeyAcceptedAlgorithms or RequiredRSASize rules out ${name}.`);
    return { name, key, sign };
  }

  async function* attempts(): AsyncGenerator<AnyAuthMethod> {
    yield { type: 'none', username };
    for (const method of allowed)
      if (!permitsMethod(settings, method)) login.notes.push(`The SSH config rules out ${method}.`);
    if (mayUse('publickey')) {
      for await (const identity of identities(login, settings, passphrase)) {
        tried.push(identity.name);
        const agent = new OneKey(restricted(identity), fail);
        yield { type: 'agent', username, agent };
        // A key may be only the first factor. ssh2 drops the server's word on that, so ask again.
        if (agent.signed) yield { type: 'none', username };
        if (!allowed.includes('publickey')) break;
      }
    }
    if (password === undefined) return;
    if (mayUse('keyboard-interactive')) {
      tried.push('answers to its prompts');
      yield {
        type: 'keyboard-interactive',
        username,
        prompt: (_name, _instructions, _language, prompts, finish) => void answerAll(prompts).then(finish).catch(fail),
      };
    }
    const given = mayUse('password') ? await answer(`${username}@${host}'s password: `) : undefined;
    if (given === undefined) return;
    tried.push('a password');
    yield { type: 'password', username, password: given };
  }

  function refusal(cause?: unknown): SandboxError {
    login.remembered.delete(account);
    const message = [
      `Cannot log in to ${account}, which takes: ${allowed.join(', ')}.`,
      tried.length > 0 ? `Tried ${tried.join(', ')}.` : 'There was nothing to try.',
      ...(login.notes.length > 0
        ? login.notes
        : ['Check `username`, and pass an `identityFile` or a `password` that it accepts.']),
    ];
    return new SandboxError('Authentication', message.join(' '), { cause });
  }

  const remaining = attempts();
  return {
    refusal,
    succeeded: () => void (lastPassword !== undefined && login.remembered.set(account, lastPassword)),
    handler(left, _partial, next) {
      allowed = left ?? [];
      remaining
        .next()
        .then((step) => (step.done ? fail(refusal()) : next(step.value)))
        .catch(fail);
    },
  };
}
