import { unescape as percentDecode } from 'node:querystring';

export interface Auth {
  readonly username?: string | undefined;
  readonly token?: string | undefined;
}

export interface Login {
  readonly origin: string;
  readonly username: string;
  readonly token: string;
}

/** A URL that is safe to show, and the credentials that go with it. */
export interface Remote {
  readonly url: string;
  readonly login?: Login;
}

/** What git says when credentials are missing or wrong. */
export const refused: RegExp =
  /Authentication failed|could not read (Username|Password)|returned error: 40[13]|\(publickey/;

export const isHttp = (url: string): boolean => /^https?:/i.test(url);

/** As git tells a URL from a path: by a colon before any slash. */
export const isRemoteUrl = (text: string): boolean => /^[^/]+:/.test(text);

/** Takes credentials out of the URL, where git would show and store them. */
export function remoteOf(url: string, auth?: Auth): Remote {
  const parsed = isHttp(url) ? URL.parse(url) : null;
  if (parsed === null) return { url };
  const [user, password] = [percentDecode(parsed.username), percentDecode(parsed.password)];
  parsed.username = '';
  parsed.password = '';
  // A token that was read from a file ends in a line break.
  const token = auth?.token?.trim() || password;
  if (!token && !user) return { url };
  return {
    url: parsed.href,
    login: { origin: parsed.origin, username: auth?.username ?? (user || 'x-access-token'), token },
  };
}

const helper = String.raw`!f() { printf 'username=%s\npassword=%s\n' "$SANDBAY_GIT_USER" "$SANDBAY_GIT_TOKEN"; }; f`;

/** Options and variables by which git offers the login to its own server alone. */
export const offer = (login: Login | undefined): { settings: string[]; env?: Record<string, string> } =>
  login
    ? {
        // The empty helper drops the account's own, which might store the token.
        settings: ['-c', 'credential.helper=', '-c', `credential.${login.origin}.helper=${helper}`],
        env: { SANDBAY_GIT_USER: login.username, SANDBAY_GIT_TOKEN: login.token },
      }
    : { settings: [] };

const encoded = ({ username, token }: Login): string => Buffer.from(`${username}:${token}`).toString('base64');

export const authorization = (login: Login): string => `Basic ${encoded(login)}`;

/** A server may repeat what it was sent. A URL can also carry a token as its user name. */
export const redact = ({ login }: Remote, text: string): string =>
  login ? text.replaceAll(encoded(login), '***').replaceAll(login.token || login.username, '***') : text;
