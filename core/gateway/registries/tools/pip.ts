import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText, type Survey } from '../survey.ts';
import { wordsOf } from './documents.ts';
import { netrcLogin } from './netrc.ts';

const target = '.config/pip/pip.conf';
const locationKeys = ['index-url', 'extra-index-url', 'find-links'];
const knownKeys = [...locationKeys, 'no-index', 'trusted-host'];
const knownSections = ['global', 'install', 'download', 'wheel', 'index', 'list', 'lock'];

type Setting = [section: string, key: string, value: string];

const keyOf = (written: string): string => written.toLowerCase().replaceAll('_', '-').replace(/^--/, '');

/** Python's dialect, which the library `ini` misreads: a value goes on over indented lines, and may hold `#` and `;`. */
function parse(text: string): Setting[] | undefined {
  const settings: Setting[] = [];
  let section: string | undefined;
  let keyIndent = Number.POSITIVE_INFINITY;
  for (const line of text.split('\n').filter((each) => !/^\s*([#;]|$)/.test(each))) {
    const [indent, last] = [line.search(/\S/), settings.at(-1)];
    if (last && indent > keyIndent) {
      last[2] += ` ${line.trim()}`;
      continue;
    }
    const [, heading, key = '', value = ''] = /^(?:\[(.+)\]|([^=:]+)[=:](.*))/.exec(line.trim()) ?? [];
    section = heading ?? section;
    if (section === undefined || !(heading || key)) return undefined;
    keyIndent = heading ? Number.POSITIVE_INFINITY : indent;
    if (!heading) settings.push([section, keyOf(key.trim()), value.trim()]);
  }
  return settings;
}

/** The later wins. */
function filesOf({ env, home, configHome }: Survey): string[] {
  const chosen = env.PIP_CONFIG_FILE;
  if (chosen === '/dev/null') return [];
  const macOS = process.platform === 'darwin' ? ['/Library/Application Support'] : [];
  const system = [...(env.XDG_CONFIG_DIRS || '/etc/xdg').split(':'), ...macOS].map((each) =>
    join(each, 'pip/pip.conf'),
  );
  const user = [join(home, '.pip'), join(configHome, 'pip'), ...macOS.map((each) => join(home, each, 'pip'))];
  const own = chosen && existsSync(chosen) ? [chosen] : user.map((each) => join(each, 'pip.conf'));
  return [...system, '/etc/pip.conf', ...own];
}

export function surveyPip(survey: Survey): void {
  const sections = new Map(knownSections.map((name) => [name, new Map<string, string>()]));
  survey.trust(survey.env.PIP_CERT);
  for (const path of filesOf(survey)) {
    const settings = parse(readText(path) ?? '');
    if (settings === undefined) survey.damaged(path, target);
    survey.trust(settings?.find(([, key]) => key === 'cert')?.[2]);
    for (const [section, key, value] of settings ?? [])
      if (knownKeys.includes(key)) sections.get(section)?.set(key, value);
  }
  for (const [name, value] of Object.entries(survey.env)) {
    const key = keyOf(name.slice('PIP_'.length));
    if (!name.startsWith('PIP_') || !knownKeys.includes(key) || !value) continue;
    // A variable wins over every section.
    for (const settings of sections.values()) settings.delete(key);
    sections.get('global')?.set(key, value);
  }

  const locate = (text: string): string => survey.location('pip', text, (host) => netrcLogin(survey, host));
  const lineOf = ([key, value]: [string, string]): string =>
    `${key} = ${wordsOf(value)
      .map(locationKeys.includes(key) ? locate : String)
      .join(' ')}\n`;
  const blocks = [...sections].flatMap(([name, settings]) =>
    settings.size > 0 ? [`[${name}]\n`, ...[...settings].map(lineOf)] : [],
  );
  survey.write(target, blocks.join(''));
}
