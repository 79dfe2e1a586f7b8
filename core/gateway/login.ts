import type { RequestTransformation } from '../support/generated/types.ts';
import type { Pair } from './matchers.ts';

/** What a rule swaps inside Basic authentication. */
export interface LoginSwap {
  readonly placeholder: string;
  readonly secret: string;
}

export const isAuthorization = ([name]: Pair): boolean => name.toLowerCase() === 'authorization';

const decode = (text: string): string => Buffer.from(text, 'base64').toString('latin1');
const encode = (text: string): string => Buffer.from(text, 'latin1').toString('base64');

/** The user, and the password if there is one, of the only `Authorization` header. Their bytes stay as they are. */
export function readLogin(headers: readonly Pair[]): string[] {
  const [header, another] = headers.filter(isAuthorization);
  const [, encoded] = /^basic +([a-z\d+/]+)={0,2}$/i.exec(header?.[1] ?? '') ?? [];
  if (encoded === undefined || another !== undefined) return [];
  const login = decode(encoded);
  const colon = login.indexOf(':');
  return colon < 0 ? [login] : [login.slice(0, colon), login.slice(colon + 1)];
}

export const formatLogin = (parts: readonly string[]): Pair => ['Authorization', `Basic ${encode(parts.join(':'))}`];

/** A rule asks for a swap by turning `Basic <placeholder>` into `Basic <secret>`. One for a whole login does not. */
export function loginSwapOf({ match, transform }: RequestTransformation): LoginSwap | undefined {
  const matched = (match.headers ?? []).map(({ key, value }): Pair => [key?.exact ?? '', value?.exact ?? '']);
  const [placeholder, secret] = [matched, Object.entries(transform.headers)].map(
    (headers) => /^Basic (.+)$/.exec(headers.findLast(isAuthorization)?.[1] ?? '')?.[1],
  );
  if (placeholder === undefined || secret === undefined) return undefined;
  const whole = encode(decode(placeholder)) === placeholder && /^[ -~]*:[ -~]*$/.test(decode(placeholder));
  return whole ? undefined : { placeholder, secret };
}
