import { dirname, join } from 'node:path';
import { basic, placeholderFor, type Scope, type Survey, scopeOf } from '../survey.ts';
import {
  compact,
  listOf,
  mapTable,
  pick,
  readDocument,
  type Table,
  tableOf,
  textOf,
  writeDocument,
} from './documents.ts';
import { xmlIn } from './xml.ts';

const target = '.m2/settings.xml';
const xml = xmlIn('settings');

/** The `<item>`s of a `<list>`. */
const itemsOf = (list: unknown, item: string): Table[] => listOf(tableOf(list)[item]).map(tableOf);

/** Goes through one merged settings file, and learns on the way which URLs each server's id stands for. */
class Carrier {
  readonly #survey: Survey;
  readonly #scopes: [id: unknown, scope: Scope][] = [];

  constructor(survey: Survey) {
    this.#survey = survey;
  }

  mirror(mirror: Table): Table {
    const kept = pick(mirror, ['id', 'mirrorOf', 'url', 'layout', 'mirrorOfLayouts', 'blocked']);
    return kept.blocked === 'true' ? { ...kept, url: 'http://0.0.0.0/' } : this.#located(kept, {});
  }

  /** A profile's properties stay outside, since they often hold passphrases. */
  profile(profile: Table): Table[] {
    const policy = (value: unknown): Table => pick(value, ['enabled', 'updatePolicy', 'checksumPolicy']);
    const repositories = (list: string, item: string): Table =>
      compact({
        [item]: itemsOf(profile[list], item).map((repository) =>
          compact({
            ...this.#located(pick(repository, ['id', 'url', 'layout']), tableOf(profile.properties)),
            releases: policy(repository.releases),
            snapshots: policy(repository.snapshots),
          }),
        ),
      });
    const lists = compact({
      repositories: repositories('repositories', 'repository'),
      pluginRepositories: repositories('pluginRepositories', 'pluginRepository'),
    });
    const activation = mapTable(
      profile.activation,
      (value) => textOf(value) ?? pick(value, ['name', 'value', 'family', 'arch', 'version', 'exists', 'missing']),
    );
    return Object.keys(lists).length > 0 ? [compact({ ...pick(profile, ['id']), activation, ...lists })] : [];
  }

  /** A server that only a project's pom.xml gives a URL gets nothing: the project would choose where its token goes. */
  server({ id, username, password, configuration }: Table): Table[] {
    const placeholder = placeholderFor('maven');
    const keep = (sent: string, value: string, header?: string): boolean =>
      this.#scopes.filter(([each, scope]) => each === id && this.#survey.keep(scope, sent, value, header)).length > 0;
    const [user, secret] = [this.#fill(username), this.#fill(password)];
    // What is in braces is encrypted with a master password.
    const hasLogin =
      user && secret && !/\{.+\}/.test(secret) && keep(basic(placeholder), basic({ user, password: secret }));
    const property = itemsOf(tableOf(configuration).httpHeaders, 'property').flatMap(({ name, value }) => {
      const [header, text] = [textOf(name), this.#fill(value)];
      return header && text && keep(placeholder.password, text, header) ? [{ name, value: placeholder.password }] : [];
    });
    const kept = {
      ...(hasLogin && { username: placeholder.user, password: placeholder.password }),
      ...(property.length > 0 && { configuration: { httpHeaders: { property } } }),
    };
    return Object.keys(kept).length > 0 ? [{ id, ...kept }] : [];
  }

  #located(entry: Table, properties: Table): Table {
    const written = this.#fill(entry.url, properties);
    const url = URL.parse(written ?? '');
    const scope = url && scopeOf(url);
    if (scope) this.#scopes.push([entry.id, scope]);
    return compact({
      ...entry,
      url: written?.includes('${')
        ? written.replace(/\/\/[^/]*@/, '//')
        : written && this.#survey.location('maven', written),
    });
  }

  #fill(value: unknown, properties: Table = {}): string | undefined {
    const { env, home } = this.#survey;
    const known: Table = { ...properties, 'user.home': home };
    return textOf(value)?.replace(
      /\$\{(env\.)?([^}]+)\}/g,
      (all, isVariable, name) => textOf((isVariable ? env : known)[name]) ?? all,
    );
  }
}

export async function surveyMaven(survey: Survey): Promise<void> {
  const program = survey.program('mvn');
  const installed = survey.env.MAVEN_HOME || survey.env.M2_HOME || (program && dirname(dirname(program)));
  const user = await readDocument(survey, xml, join(survey.home, target), target);
  const global = installed ? await readDocument(survey, xml, join(installed, 'conf/settings.xml'), target) : undefined;
  // The user's entry hides a global one with the same id. Maven brings its own blocked mirror wherever it runs.
  const merged = (list: string, item: string): Table[] => {
    const own = itemsOf(user?.[list], item);
    return [
      ...own,
      ...itemsOf(global?.[list], item).filter(({ id, blocked }) => !blocked && own.every((each) => each.id !== id)),
    ];
  };

  const carrier = new Carrier(survey);
  const mirror = merged('mirrors', 'mirror').map((each) => carrier.mirror(each));
  const profile = merged('profiles', 'profile').flatMap((each) => carrier.profile(each));
  const server = merged('servers', 'server').flatMap((each) => carrier.server(each));
  const active = [user, global].flatMap((settings) => listOf(tableOf(settings?.activeProfiles).activeProfile));
  await writeDocument(survey, xml, target, {
    mirrors: compact({ mirror }),
    profiles: compact({ profile }),
    activeProfiles: compact({ activeProfile: active.filter((id) => profile.some((each) => each.id === id)) }),
    servers: compact({ server }),
  });
}
