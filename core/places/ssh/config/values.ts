import { readFile } from 'node:fs/promises';
import { homedir, hostname, userInfo } from 'node:os';
import { expandHome } from '../../../support/caller/directories.ts';
import { ignoring, toSandboxError } from '../../../support/errors/convert.ts';
import type { Destination } from './destination.ts';

/** What a config says about one host: the values of each keyword, in lower case. The first one counts. */
export type Values = Map<string, string[]>;

export const first = (values: Values, keyword: string): string | undefined => values.get(keyword)?.[0];

/** A container's user may have no account. */
export function localAccount(): { username: string; homedir: string | undefined } {
  try {
    return userInfo();
  } catch {
    return { username: process.env.USER ?? '', homedir: undefined };
  }
}

/** What `%h` and its like stand for. */
export function tokensOf({ host }: Destination, values: Values) {
  const local = localAccount().username;
  return {
    '%': '%',
    h: (first(values, 'hostname') ?? host).replaceAll('%h', host),
    n: host,
    k: first(values, 'hostkeyalias') ?? host,
    p: first(values, 'port') ?? '22',
    r: first(values, 'user') ?? local,
    u: local,
    d: homedir(),
    i: String(process.getuid?.() ?? ''),
    l: hostname(),
    L: hostname().replace(/\..*/, ''),
  };
}

type Tokens = Readonly<Record<string, string>>;

export const expandTokens = (text: string, tokens: Tokens): string =>
  text.replace(/%(.)/g, (whole, letter: string) => tokens[letter] ?? whole);

export const expandPath = (path: string, tokens: Tokens): string =>
  expandHome(expandTokens(path, tokens).replace(/\$\{(\w+)\}/g, (whole, name: string) => process.env[name] ?? whole));

/** A file's text without its BOM, or `undefined` if it is missing. */
export const readText = (file: string): Promise<string | undefined> =>
  readFile(file)
    .then((bytes) => new TextDecoder().decode(bytes))
    .catch(ignoring('ENOENT', 'ENOTDIR'))
    .catch((error) => Promise.reject(toSandboxError(error, `read ${file}`)));
