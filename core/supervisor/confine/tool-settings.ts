import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expand, realPathOf } from '../store/paths.ts';

const noMavenSettings = '<settings/>\n';

/** Files in an installation that can hold credentials, with what a jail sees instead. Tools fail on one that they cannot open. */
const settingsFiles: Readonly<Record<string, string>> = {
  'etc/npmrc': '',
  'lib/node_modules/npm/npmrc': '',
  'pip.conf': '',
  'etc/pip.conf': '',
  '.condarc': '',
  '.npmrc': '',
  '.env': '',
  'credentials.toml': '',
  '.git/config': '',
  'conf/settings.xml': noMavenSettings,
  'etc/maven/settings.xml': noMavenSettings,
};

/** How deep installations lie in the folders where managers keep them. */
const installations: Readonly<Record<string, readonly string[]>> = {
  versions: ['*', '*/*'],
  installs: ['*/*', '*/*/*'],
  plugins: ['*'],
  python: ['*'],
  image: ['*/*'],
  'node-versions': ['*/installation'],
};

const prefixesOf = (path: string): string[] => [
  path,
  dirname(path),
  ...(path.endsWith('/lib/node_modules') ? [dirname(dirname(path))] : []),
  ...(installations[basename(path)] ?? []).flatMap((pattern) => expand(path, pattern)),
];

function settingsIn(prefixes: readonly string[]): [path: string, blank: string][] {
  return [...new Set(prefixes)].flatMap((prefix) =>
    Object.entries(settingsFiles).flatMap(([name, blank]): [string, string][] => {
      // Far quicker than a look-up that throws, and nearly all are absent.
      const real = existsSync(join(prefix, name)) ? realPathOf(join(prefix, name)) : undefined;
      return real !== undefined && statSync(real).isFile() ? [[real, blank]] : [];
    }),
  );
}

export function holdsCredential(path: string): boolean {
  try {
    const text = readFileSync(path, 'utf8').replace(/<!--.*?-->|^\s*[#;][^\n]*/gms, '');
    return /password|passphrase|token|secret|_auth|<server>|:\/\/[^/\s]+@/i.test(text);
  } catch {
    return true;
  }
}

/** What a jail sees in place of the settings inside its toolchains, by real path. The system's stay if they hold no credential. */
export const blankedSettings = (toolchains: readonly string[], installed: readonly string[]): Record<string, string> =>
  Object.fromEntries([
    ...settingsIn(toolchains.flatMap(prefixesOf).filter((prefix) => prefix !== '/')),
    ...settingsIn(['/', '/usr', '/usr/local', ...installed]).filter(([path]) => holdsCredential(path)),
  ]);
