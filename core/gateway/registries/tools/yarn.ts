import { join } from 'node:path';
import { base64, placeholderFor, type Survey, scopeOf } from '../survey.ts';
import {
  compact,
  type Format,
  listOf,
  mapTable,
  readDocument,
  type Table,
  tableOf,
  textOf,
  writeDocument,
} from './documents.ts';
import { expandVariables } from './npm.ts';

const target = '.yarnrc.yml';
const publicRegistry = 'https://registry.yarnpkg.com';

const yaml: Format = {
  parse: async (text) =>
    (await import('yaml')).parse(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' }),
  stringify: async (table) => JSON.stringify(table, undefined, 2),
};

/** `server` is where the entry's token goes if it names no registry itself. */
function carry(survey: Survey, entry: Table, server: string): Table {
  const read = (key: string): string | undefined => expandVariables(textOf(entry[key]) ?? '', survey.env) || undefined;
  const [own, token, ident, always] = ['npmRegistryServer', 'npmAuthToken', 'npmAuthIdent', 'npmAlwaysAuth'].map(read);
  const url = URL.parse(own ?? server);
  const scope = url && scopeOf(url);
  // Two scopes may hold different tokens for one registry.
  const { user, password } = placeholderFor(`yarn-${survey.tokens.length}`);
  const encoded = ident?.includes(':') ? base64(ident) : ident;
  const hasToken = scope && token && survey.keep(scope, `Bearer ${password}`, `Bearer ${token}`);
  const hasIdent =
    scope && !token && encoded && survey.keep(scope, `Basic ${base64(`${user}:${password}`)}`, `Basic ${encoded}`);
  return compact({
    npmRegistryServer: own && survey.location('yarn', own).replace(/\/$/, ''),
    npmAuthToken: hasToken ? password : undefined,
    npmAuthIdent: hasIdent ? `${user}:${password}` : undefined,
    npmAlwaysAuth: hasToken || hasIdent ? always : undefined,
  });
}

/** Yarn 2 and later, which read nothing of npm's. */
export async function surveyYarn(survey: Survey): Promise<void> {
  const { env } = survey;
  const settings: Table = {
    ...(await readDocument(survey, yaml, join(survey.home, target), target)),
    ...compact({
      npmRegistryServer: env.YARN_NPM_REGISTRY_SERVER,
      npmAuthToken: env.YARN_NPM_AUTH_TOKEN,
      npmAuthIdent: env.YARN_NPM_AUTH_IDENT,
      npmAlwaysAuth: env.YARN_NPM_ALWAYS_AUTH,
      unsafeHttpWhitelist: env.YARN_UNSAFE_HTTP_WHITELIST?.split(','),
    }),
  };
  survey.trust(textOf(settings.httpsCaFilePath));
  const serverOf = (entry: unknown): string | undefined =>
    expandVariables(textOf(tableOf(entry).npmRegistryServer) ?? '', env);
  const fallback = serverOf(settings) || publicRegistry;
  const named = [settings, ...Object.values(tableOf(settings.npmScopes))].map(serverOf);
  // A key with no scheme is for plain HTTP only where the user's own registry is.
  const withScheme = (key: string): string =>
    key.startsWith('//')
      ? `${named.some((server) => `${server}/`.startsWith(`http:${key.replace(/\/?$/, '/')}`)) ? 'http' : 'https'}:${key}`
      : key;

  await writeDocument(survey, yaml, target, {
    ...carry(survey, settings, fallback),
    npmScopes: mapTable(settings.npmScopes, (entry) => carry(survey, tableOf(entry), fallback)),
    npmRegistries: mapTable(settings.npmRegistries, (entry, key) =>
      key.includes('@')
        ? undefined
        : carry(survey, { ...tableOf(entry), npmRegistryServer: undefined }, withScheme(key)),
    ),
    unsafeHttpWhitelist: listOf(settings.unsafeHttpWhitelist).flatMap((host) => textOf(host) ?? []),
  });
}
