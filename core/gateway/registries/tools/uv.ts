import { dirname, join, resolve } from 'node:path';
import type { Login, Survey } from '../survey.ts';
import {
  compact,
  listOf,
  pick,
  readDocument,
  type Table,
  tableOf,
  textOf,
  toml,
  wordsOf,
  writeDocument,
} from './documents.ts';
import { netrcLogin } from './netrc.ts';

const target = '.config/uv/uv.toml';
const indexKeys = ['name', 'url', 'default', 'explicit', 'format', 'authenticate'];

/** uv joins the lists of its layers, the stronger first, and takes any other value from the strongest. */
function merge(stronger: Table, weaker: Table): Table {
  const both = Object.entries(stronger).map(([key, value]) => {
    if (key === 'pip') return [key, merge(tableOf(value), tableOf(weaker[key]))];
    return [key, Array.isArray(value) ? [...value, ...listOf(weaker[key])] : value];
  });
  return { ...weaker, ...Object.fromEntries(both) };
}

function fromVariables({ env }: Survey): Table {
  const indexOf = (text: string): Table => compact({ .../^(?:(?<name>[\w.-]+)=)?(?<url>.*)$/s.exec(text)?.groups });
  const fallback = env.UV_DEFAULT_INDEX || env.UV_INDEX_URL;
  return compact({
    index: [
      ...[...wordsOf(env.UV_INDEX), ...wordsOf(env.UV_EXTRA_INDEX_URL)].map(indexOf),
      ...(fallback ? [{ ...indexOf(fallback.trim()), default: true }] : []),
    ],
    'find-links': env.UV_FIND_LINKS?.split(',').filter(Boolean),
    'index-strategy': env.UV_INDEX_STRATEGY || undefined,
    'allow-insecure-host': wordsOf(env.UV_INSECURE_HOST),
  });
}

function namedLogin({ env }: Survey, name: string | undefined): Login | undefined {
  const prefix = `UV_INDEX_${name?.toUpperCase().replace(/\W/g, '_')}`;
  const [user, password] = [env[`${prefix}_USERNAME`], env[`${prefix}_PASSWORD`]];
  return name && (user || password) ? { user: user ?? '', password: password ?? '' } : undefined;
}

/** `base` is what a relative folder starts from. */
function carry(survey: Survey, settings: Table, base: string | undefined): Table {
  const locate = (value: unknown, name?: string): string | undefined => {
    const text = textOf(value);
    if (text === undefined) return undefined;
    const location = base === undefined || /[:@]|^~/.test(text) ? text : resolve(base, text);
    return survey.location('uv', location, (host) => namedLogin(survey, name) ?? netrcLogin(survey, host));
  };
  const locateAll = (value: unknown): string[] => listOf(value).flatMap((each) => locate(each) ?? []);
  return compact({
    ...pick(settings, ['no-index', 'index-strategy']),
    'allow-insecure-host': listOf(settings['allow-insecure-host']).flatMap((host) => textOf(host) ?? []),
    'index-url': locate(settings['index-url']),
    'extra-index-url': locateAll(settings['extra-index-url']),
    'find-links': locateAll(settings['find-links']),
    index: listOf(settings.index)
      .map((index) => pick(index, indexKeys))
      .map((index) => compact({ ...index, url: locate(index.url, textOf(index.name)) })),
    pip: settings.pip === undefined ? undefined : carry(survey, tableOf(settings.pip), base),
  });
}

/** One file may hold a name only once, and only one default. The stronger layer's stays. */
const withoutShadowed = (indexes: readonly Table[]): Table[] =>
  indexes.filter((index, at) =>
    indexes
      .slice(0, at)
      .every((earlier) => !(index.name && earlier.name === index.name) && !(index.default && earlier.default)),
  );

function filesOf({ env, configHome }: Survey): string[] {
  if (env.UV_CONFIG_FILE) return [resolve(env.UV_CONFIG_FILE)];
  if (/^(1|true|yes|on)$/i.test(env.UV_NO_CONFIG ?? '')) return [];
  return [configHome, ...(env.XDG_CONFIG_DIRS || '/etc/xdg').split(':'), '/etc'].map((each) =>
    join(each, 'uv/uv.toml'),
  );
}

/** uv does not read pip's settings, and writes its index into the lock file. So it gets none of them here either. */
export async function surveyUv(survey: Survey): Promise<void> {
  let settings = carry(survey, fromVariables(survey), undefined);
  for (const path of filesOf(survey)) {
    const written = await readDocument(survey, toml, path, target);
    settings = merge(settings, carry(survey, written ?? {}, dirname(path)));
  }
  await writeDocument(survey, toml, target, {
    ...settings,
    index: withoutShadowed(listOf(settings.index).map(tableOf)),
  });
}
