import { dirname, join, resolve } from 'node:path';
import { besideIndex, placeholderFor, type Survey, scopeOf } from '../survey.ts';
import {
  compact,
  mapTable,
  pick,
  readDocument,
  type Table,
  tableOf,
  textOf,
  toml,
  writeDocument,
} from './documents.ts';

const [configTarget, credentialsTarget] = ['.cargo/config.toml', '.cargo/credentials.toml'];

const variableOf = (name: string): string => name.toUpperCase().replaceAll('-', '_');

/** Cargo prefers the name without `.toml`, where there are both. */
const read = async (survey: Survey, path: string, target: string): Promise<Table> =>
  (await readDocument(survey, toml, path, target)) ?? (await readDocument(survey, toml, `${path}.toml`, target)) ?? {};

function locate(survey: Survey, value: unknown): string | undefined {
  const [, protocol = '', url] = /^(sparse\+)?(.+)$/s.exec(textOf(value) ?? '') ?? [];
  return url && protocol + survey.location('cargo', url);
}

/** A variable does not tell `-` from `_`, so a registry that only a variable names gets both spellings. */
function withVariables({ env }: Survey, written: Table): Table {
  const known = Object.keys(written).map(variableOf);
  const added = Object.keys(env)
    .flatMap((name) => /^CARGO_REGISTRIES_(\w+)_(?:INDEX|PROTOCOL)$/.exec(name)?.[1] ?? [])
    .filter((name) => !known.includes(name))
    .flatMap((name) => [name.replaceAll('_', '-'), ...(name === 'CRATES_IO' ? [] : [name])]);
  return mapTable(
    { ...written, ...Object.fromEntries(added.map((name) => [name.toLowerCase(), {}])) },
    (registry, name) => {
      const [index, protocol, token] = ['INDEX', 'PROTOCOL', 'TOKEN'].map(
        (key) => env[`CARGO_REGISTRIES_${variableOf(name)}_${key}`],
      );
      return { ...tableOf(registry), ...compact({ index, protocol, tokenOfVariable: token }) };
    },
  );
}

export async function surveyCargo(survey: Survey): Promise<void> {
  const home = resolve(survey.env.CARGO_HOME || join(survey.home, '.cargo'));
  const config = await read(survey, join(home, 'config'), configTarget);
  const credentials = tableOf((await read(survey, join(home, 'credentials'), credentialsTarget)).registries);
  const registries = withVariables(survey, tableOf(config.registries));

  survey.trust(survey.env.CARGO_HTTP_CAINFO ?? textOf(tableOf(config.http).cainfo));

  // The token of crates.io is only for publishing, and has no index here.
  const placeholders = mapTable(registries, (registry, name) => {
    const { index, token, tokenOfVariable } = tableOf(registry);
    const value = textOf(tokenOfVariable ?? tableOf(credentials[name]).token ?? token);
    const url = URL.parse(textOf(index)?.replace(/^sparse\+/, '') ?? '');
    const scope = url && scopeOf(url);
    const { password } = placeholderFor('cargo');
    return value && scope && survey.keep(besideIndex(scope), password, value) ? { token: password } : undefined;
  });
  const folder = (value: unknown): string | undefined =>
    typeof value === 'string' ? survey.location('cargo', resolve(dirname(home), value)) : undefined;

  await writeDocument(survey, toml, credentialsTarget, { registries: placeholders });
  await writeDocument(survey, toml, configTarget, {
    registries: mapTable(registries, (registry, name) =>
      compact({
        ...pick(registry, ['protocol']),
        index: locate(survey, tableOf(registry).index),
        // A registry that asks for a token gets none unless a provider is named.
        'credential-provider': placeholders[name] && 'cargo:token',
      }),
    ),
    source: mapTable(config.source, (source) => {
      const { registry, git, directory, 'local-registry': local } = tableOf(source);
      return compact({
        ...pick(source, ['replace-with', 'branch', 'tag', 'rev']),
        registry: locate(survey, registry),
        git: locate(survey, git),
        directory: folder(directory),
        'local-registry': folder(local),
      });
    }),
  });
}
