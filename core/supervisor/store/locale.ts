import { spawnSync } from 'node:child_process';
import { callerVariables } from '../../support/caller/variables.ts';

const fallback = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

const namesLocale =
  /^(LANG|LC_(ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME|ADDRESS|IDENTIFICATION|MEASUREMENT|NAME|PAPER|TELEPHONE))$/;

const setsEncoding = /^(LANG|LC_ALL|LC_CTYPE)$/;

/** `en_US.UTF-8` is listed as `en_US.utf8`. */
const normalized = (locale: string): string => locale.toLowerCase().replace('utf-8', 'utf8');

let installed: readonly string[] | undefined;

function isInstalled(locale: string): boolean {
  if ([normalized(fallback), 'c', 'posix'].includes(locale)) return true;
  installed ??= (spawnSync('/usr/bin/locale', ['-a'], { env: {}, encoding: 'utf8' }).stdout ?? '')
    .split('\n')
    .map(normalized);
  return locale !== '' && installed.includes(locale);
}

/** The caller's locale, less what would leave programs with ASCII: one that is not installed, or is not UTF-8. */
export function localeVariables(): Record<string, string> {
  const works = (name: string): boolean => {
    const locale = normalized(process.env[name] ?? '');
    return (!setsEncoding.test(name) || locale.includes('.utf8')) && isInstalled(locale);
  };
  const isPassed = (name: string): boolean =>
    namesLocale.test(name) ? works(name) : /^(LANGUAGE|LC_[A-Z]+)$/.test(name);
  return { LANG: fallback, ...callerVariables(isPassed) };
}
