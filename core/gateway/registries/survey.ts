import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { formatTarget, normalizeHost, type Target } from '../hosts.ts';

/** Where a registry is, and so where its token may go. */
export interface Scope extends Target {
  /** Begins and ends with a slash. */
  readonly path: string;
  readonly plain: boolean;
}

export interface Token extends Scope {
  readonly header: string;
  /** The header's value as the tool sends it in the sandbox. */
  readonly placeholder: string;
  readonly value: string;
}

export interface Login {
  readonly user: string;
  readonly password: string;
}

export const base64 = (text: string): string => Buffer.from(text).toString('base64');
export const basic = ({ user, password }: Login): string => `Basic ${base64(`${user}:${password}`)}`;

/** One for each tool, since two may hold different tokens for one server. */
export const placeholderFor = (tool: string): Login => ({ user: 'sandbay', password: `sandbay-placeholder-${tool}` });

export function scopeOf(url: URL): Scope | undefined {
  const host = normalizeHost(url.hostname);
  if (host === undefined || !/^https?:$/.test(url.protocol) || url.port === '0') return undefined;
  const plain = url.protocol === 'http:';
  return { host, port: Number(url.port || (plain ? 80 : 443)), path: url.pathname.replace(/\/?$/, '/'), plain };
}

/** An index keeps its packages beside itself, and Azure's name the project and the feed by their ids. */
export function besideIndex(scope: Scope): Scope {
  const below = scope.host === 'pkgs.dev.azure.com' ? /(?<=^\/[^/]+\/).*/ : /(?<=\/)(\+?simple|index)\/$/;
  return { ...scope, path: scope.path.replace(below, '') };
}

/** A Python index on disk links to packages in a folder beside it. Its whole parent could be a home. */
const packagesOf = (index: string): string[] =>
  basename(index) === 'simple'
    ? ['packages', 'files'].map((name) => join(index, '..', name)).filter((path) => existsSync(path))
    : [];

/** A file that cannot be read is one that the tool goes without too. */
export function readText(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path)).replace(/\r\n?/g, '\n');
  } catch {
    return undefined;
  }
}

/** Collects what the user's settings name, as each tool's reader goes through them. */
export class Survey {
  readonly env = process.env;
  readonly home = homedir();
  readonly configHome = this.env.XDG_CONFIG_HOME || join(this.home, '.config');
  /** As `host:port`. */
  readonly servers = new Set<string>();
  readonly paths = new Set<string>();
  readonly tokens: Token[] = [];
  readonly certificates = new Set<string>();
  /** The settings for a sandbox, by their path in its HOME. */
  readonly files = new Map<string, string>();
  readonly #placeholders: boolean;

  /** Where nothing replaces a placeholder, a registry would refuse it even for a package that needs no token. */
  constructor(placeholders: boolean) {
    this.#placeholders = placeholders;
  }

  write(target: string, text: string): void {
    if (text !== '' && !this.files.has(target)) this.files.set(target, text);
  }

  /**
   * The tool gets a file that it refuses too, and that names the cause. With none, it would take a private
   * package's name to the public registry. A parser's message could quote a token, so it is left out.
   */
  damaged(path: string, target: string): void {
    this.write(
      target,
      `"Sandbay cannot parse ${path.replace(/[^\p{L}\p{N} ./_-]/gu, '?')}, outside the sandbox. Mend it there.\n`,
    );
  }

  /** Notes a file of certificate authorities. */
  trust(path: string | undefined): void {
    const file = this.expandHome(path ?? '');
    if (isAbsolute(file) && /-----BEGIN CERTIFICATE-----[^-]+-----END/.test(readText(file) ?? ''))
      this.certificates.add(file);
  }

  /** The real path of a program on PATH. */
  program(name: string): string | undefined {
    const paths = (this.env.PATH?.split(delimiter) ?? []).filter(isAbsolute).map((folder) => join(folder, name));
    const found = paths.find((path) => existsSync(path));
    return found && realpathSync(found);
  }

  expandHome(path: string): string {
    return path.replace(/^~(?=\/|$)/, () => this.home);
  }

  /** Keeps a token outside. Tells whether the settings should hold its placeholder. */
  keep(scope: Scope, placeholder: string, value: string, header = 'authorization'): boolean {
    // The gateway would refuse such a header, and with it the tokens of every other tool.
    if (!/^[\w-]+$/.test(header) || /[^\t\x20-\x7e]/.test(value.trim())) return false;
    this.servers.add(formatTarget(scope));
    this.tokens.push({ ...scope, header, placeholder, value: value.trim() });
    return this.#placeholders;
  }

  /** Notes a registry's URL or folder, and gives it as the sandbox may see it. `loginFor` serves a URL with no password. */
  location(tool: string, text: string, loginFor?: (host: string) => Login | undefined): string {
    const url = URL.parse(text);
    if (!url?.host || url.protocol === 'file:') return this.#folder(text, url);
    const scope = scopeOf(url);
    const written = { user: percentDecode(url.username), password: percentDecode(url.password) };
    url.password = '';
    if (scope === undefined) return url.href;
    url.username = '';
    this.servers.add(formatTarget(scope));
    const login = written.password ? written : (loginFor?.(scope.host) ?? (written.user ? written : undefined));
    const placeholder = placeholderFor(tool);
    if (login && this.keep(besideIndex(scope), basic(placeholder), basic(login))) {
      url.username = placeholder.user;
      url.password = placeholder.password;
    }
    return url.href;
  }

  #folder(text: string, url: URL | null): string {
    // A URL that does not parse may still hold a password.
    if (url?.protocol !== 'file:' && /^[^/]*(\/\/.*|:.*)@/s.test(text))
      return text.replace(/(?<=^|\/\/)(?![^/]*\/\/).*@/s, '');
    const isFile = url?.protocol === 'file:' && url.host === '' && !/%2f/i.test(url.pathname);
    const path = isFile ? fileURLToPath(url) : this.expandHome(text);
    if (isAbsolute(path)) for (const folder of [path, ...packagesOf(path)]) this.paths.add(folder);
    return isFile ? text : path;
  }
}
