import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse, stringify } from 'ini';
import { base64, placeholderFor, readText, type Survey, scopeOf } from '../survey.ts';

type Settings = Map<string, string>;

const registryKey = /^(@[^\s:]+:)?registry$/;
const switchKey = /^(\/\/\S+:)?(always-auth|strict-ssl)$/;
const credentialKey = /^(?:(\/\/\S+?)\/?:)?(_authToken|_auth|username|_password)$/i;
const publicRegistry = 'https://registry.npmjs.org/';

/** Fills in `${NAME}`, with npm's `?` and the defaults of pnpm and Yarn. Gives nothing where a variable is missing. */
export function expandVariables(text: string, env: NodeJS.ProcessEnv): string | undefined {
  let missing = false;
  const filled = text.replace(
    /\$\{(\w+)(?:(\?|:?-)([^}]*))?\}/g,
    (_all, name: string, kind?: string, fallback = '') => {
      missing ||= env[name] === undefined && kind === undefined;
      return (kind === ':-' ? env[name] || undefined : env[name]) ?? fallback;
    },
  );
  return missing ? undefined : filled;
}

function fromFile(survey: Survey, path: string): [string, string][] {
  return Object.entries(parse(readText(survey.expandHome(path)) ?? '')).flatMap(
    ([written, value]): [string, string][] => {
      const [key, text] = [written, typeof value === 'object' ? '' : String(value)].map((each) =>
        expandVariables(each, survey.env),
      );
      return key && text ? [[key, text]] : [];
    },
  );
}

/**
 * A package manager that starts Sandbay exports the project's settings too, in lower case, and those must grant
 * nothing. Only npm says where the project is, so only there can it be seen to have none.
 */
function mayHoldProjectSettings({ env, home }: Survey): boolean {
  if (env.npm_execpath === undefined && env.npm_config_user_agent === undefined) return false;
  const project = env.npm_execpath?.endsWith('npm-cli.js') ? env.npm_config_local_prefix : undefined;
  return project === undefined || (project !== home && existsSync(join(project, '.npmrc')));
}

function fromVariables(survey: Survey, prefix: RegExp): [string, string][] {
  const tainted = mayHoldProjectSettings(survey);
  return Object.entries(survey.env).flatMap(([name, value]): [string, string][] => {
    if (!prefix.test(name) || !value || (tainted && name.startsWith('npm_config_'))) return [];
    const key = name.replace(prefix, '');
    return [[key.startsWith('//') ? key : key.replace(/(?!^)_/g, '-').toLowerCase(), value]];
  });
}

function npmSettings(survey: Survey): Settings {
  const variables = new Map(fromVariables(survey, /^npm_config_/i));
  const user = new Map([...fromFile(survey, variables.get('userconfig') ?? '~/.npmrc'), ...variables]);
  const prefix =
    user.get('prefix') ?? survey.env.PREFIX ?? dirname(dirname(survey.program('node') ?? process.execPath));
  return new Map([...fromFile(survey, user.get('globalconfig') ?? join(prefix, 'etc/npmrc')), ...user]);
}

/** The credentials by `//host/path`. Those that name no registry are the default one's. */
function credentialsIn(settings: Settings): Map<string, Settings> {
  const fallback = URL.parse(settings.get('registry') ?? publicRegistry);
  const found = new Map<string, Settings>();
  for (const [key, value] of settings) {
    const [, named, field] = credentialKey.exec(key) ?? [];
    const place = named ?? (fallback && `//${fallback.host}${fallback.pathname.replace(/\/$/, '')}`);
    if (!field || !place) continue;
    const fields = found.get(place) ?? new Map<string, string>();
    if (named || !fields.has(field.toLowerCase())) found.set(place, fields.set(field.toLowerCase(), value));
  }
  return found;
}

/** A token's key has no scheme. It is for plain HTTP only where the user's own registry is. */
function credentialLine(
  survey: Survey,
  tool: string,
  place: string,
  fields: Settings,
  registries: readonly string[],
): [string, string][] {
  const plain = URL.parse(`http:${place}`);
  const isPlain = registries.some((registry) => URL.parse(registry)?.origin === plain?.origin);
  const url = isPlain ? plain : URL.parse(`https:${place}`);
  const scope = url && !url.username && !url.password ? scopeOf(url) : undefined;
  if (scope === undefined) return [];
  const { user, password } = placeholderFor(tool);
  const [token, name, encoded] = ['_authtoken', 'username', '_password'].map((field) => fields.get(field));
  if (token)
    return survey.keep(scope, `Bearer ${password}`, `Bearer ${token}`) ? [[`${place}/:_authToken`, password]] : [];
  const auth = fields.get('_auth') ?? (name && encoded && base64(`${name}:${Buffer.from(encoded, 'base64')}`));
  const placeholder = base64(`${user}:${password}`);
  return auth && survey.keep(scope, `Basic ${placeholder}`, `Basic ${auth}`) ? [[`${place}/:_auth`, placeholder]] : [];
}

/** As npm reads a switch: `True` and `yes` are on. */
const isOn = (value: string): boolean => value !== 'false' && Number(value) !== 0;

function carry(survey: Survey, tool: string, path: string, settings: Settings, registries: readonly string[]): void {
  survey.trust(settings.get('cafile'));
  const kept = [...settings].flatMap(([key, value]): [string, string | boolean][] => {
    if (registryKey.test(key)) return [[key, survey.location(tool, value)]];
    return switchKey.test(key) && !/\/\/[^/]*@/.test(key) ? [[key, isOn(value)]] : [];
  });
  for (const [place, fields] of credentialsIn(settings))
    kept.push(...credentialLine(survey, tool, place, fields, registries));
  survey.write(path, stringify(Object.fromEntries(kept)));
}

/** Yarn 1 keeps its own registries, and takes their tokens from `.npmrc`. */
function yarnSettings(survey: Survey): Settings {
  const lines = (readText(join(survey.home, '.yarnrc')) ?? '').matchAll(/^"?([^\s"]+?)"?:? +"?([^\s"]+)"? *$/gm);
  const written = [...lines].map(([, key = '', value = '']): [string, string] => [key, value]);
  return new Map([...written, ...fromVariables(survey, /^yarn_/i)].filter(([key]) => registryKey.test(key)));
}

/** npm, pnpm and Yarn 1. */
export function surveyNpm(survey: Survey): void {
  const macOS = process.platform === 'darwin' && !survey.env.XDG_CONFIG_HOME;
  const pnpmHome = join(macOS ? '~/Library/Preferences' : survey.configHome, 'pnpm');
  const npm = npmSettings(survey);
  const pnpm = new Map([...fromFile(survey, join(pnpmHome, 'rc')), ...fromVariables(survey, /^PNPM_CONFIG_/)]);
  const pnpmAuth = new Map(fromFile(survey, join(pnpmHome, 'auth.ini')));
  const yarn = yarnSettings(survey);
  const registries = [...npm, ...pnpm, ...pnpmAuth, ...yarn].flatMap(([key, value]) =>
    registryKey.test(key) ? [value] : [],
  );
  carry(survey, 'npm', '.npmrc', npm, registries);
  carry(survey, 'pnpm', '.config/pnpm/rc', pnpm, registries);
  carry(survey, 'pnpm', '.config/pnpm/auth.ini', pnpmAuth, registries);
  const lines = [...yarn].map(
    ([key, value]) => `${JSON.stringify(key)} ${JSON.stringify(survey.location('yarn', value))}\n`,
  );
  survey.write('.yarnrc', lines.join(''));
}
