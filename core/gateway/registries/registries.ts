import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import type { NetworkPolicy, RequestTransformation, Sandbox } from '../../support/generated/types.ts';
import { isWithin } from '../../support/paths.ts';
import { isPublic } from '../addresses.ts';
import { admitsHost, namesHost, parseRules } from '../host-rules.ts';
import { normalizeHost, parseTarget, type Target } from '../hosts.ts';
import { explainWithheld, rulesFor, withdrawn } from './brokering.ts';
import { installFiles, withFiles } from './install.ts';
import { isOnLoopback, relayLoopback, sharesLoopback } from './loopback.ts';
import type { Survey, Token } from './survey.ts';
import { surveyAll } from './tools/all.ts';

export interface Registries {
  /** Every public address, and the user's and the default registries wherever they are. */
  readonly network: NetworkPolicy;
  /** Changes with the settings, and never with a token. */
  readonly identity: string;
  /** Writes the settings into the sandbox's HOME, with placeholders for tokens. */
  install(sandbox: Sandbox): Fallible<void>;
  /** Brokers the tokens during `work`. */
  whileLent<T>(sandbox: Sandbox, work: () => Fallible<T>): Fallible<T>;
  /** Lends the settings and the tokens for the time of `work`. */
  whileInstalled<T>(sandbox: Sandbox, work: () => Fallible<T>): Fallible<T>;
  /** Brokers, until the sandbox stops, the tokens of the registries that `hosts` admits. They are written as in `allowedHosts`. */
  lendTo(sandbox: Sandbox, hosts: readonly string[]): Fallible<void>;
}

/** Behind a company's cache, these names have private addresses. */
const defaultServers = [
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com'],
  ...['pypi.org', 'files.pythonhosted.org'],
  ...['crates.io', 'index.crates.io', 'static.crates.io'],
  ...['repo.maven.apache.org', 'repo1.maven.org'],
  ...['proxy.golang.org', 'sum.golang.org'],
].map((host) => `${host}:443`);

const serversOf = ({ servers }: Survey): string[] => [...new Set([...defaultServers, ...servers])].sort();
const targetsOf = (survey: Survey): Target[] => serversOf(survey).flatMap((server) => parseTarget(server) ?? []);

const tokensFor = ({ tokens }: Survey, sandbox: Sandbox): Token[] =>
  tokens.filter((token) => sharesLoopback(sandbox) || !isOnLoopback(token));

async function add(sandbox: Sandbox, transformations: readonly RequestTransformation[]): Promise<void> {
  if (transformations.length === 0 || !sandbox.capabilities.brokering) return;
  await unwrap(sandbox.addRequestTransformations({ transformations }));
}

async function whileLent<T>(survey: Survey, sandbox: Sandbox, work: () => Fallible<T>): Promise<T> {
  const rules = rulesFor(tokensFor(survey, sandbox));
  const relay = await relayLoopback(sandbox, targetsOf(survey));
  const outcome = await attempt(() => add(sandbox, rules)).andThen(work);
  const takenBack = await attempt(() => add(sandbox, withdrawn(rules)));
  await relay?.kill().andThen(() => relay.wait());
  if (outcome.isErr())
    throw explainWithheld(outcome.error, sandbox, sandbox.capabilities.brokering ? [] : survey.tokens);
  if (takenBack.isErr()) throw takenBack.error;
  return outcome.value;
}

async function lendTo(survey: Survey, sandbox: Sandbox, hosts: readonly string[]): Promise<void> {
  const rules = hosts.flatMap(parseRules);
  const isAdmitted = ({ host, port }: Target): boolean => rules.some((rule) => admitsHost(rule, host, port));
  const isNamed = ({ host, port }: Target): boolean => rules.some((rule) => namesHost(rule, host, port));
  await add(sandbox, rulesFor(tokensFor(survey, sandbox).filter(isAdmitted)));
  // `*` is the public hosts, and the relay would take a port from the sandbox's own servers.
  await relayLoopback(sandbox, targetsOf(survey).filter(isNamed));
}

export const userRegistries = (): Fallible<Registries> =>
  attempt(async () => {
    const [brokered, bare] = await Promise.all([surveyAll(true), surveyAll(false)]);
    return {
      network: { mode: 'allow-all', allowedServers: serversOf(brokered) },
      identity: createHash('sha256')
        .update(JSON.stringify([...bare.files]))
        .digest('hex'),
      install: (sandbox) =>
        attempt(() => installFiles(sandbox, (sandbox.capabilities.brokering ? brokered : bare).files)),
      whileLent: (sandbox, work) => attempt(() => whileLent(brokered, sandbox, work)),
      whileInstalled: (sandbox, work) =>
        attempt(() => withFiles(sandbox, brokered.files, () => whileLent(brokered, sandbox, work))),
      lendTo: (sandbox, hosts) => attempt(() => lendTo(brokered, sandbox, hosts)),
    };
  }, 'read your registry settings');

/** The folders of packages that the settings name. One that holds the user's home holds much else, and is left out. */
export async function localRegistryPaths(): Promise<string[]> {
  const { paths, home } = await surveyAll(false);
  const realHome = existsSync(home) ? realpathSync(home) : home;
  return [...paths].filter((path) => existsSync(path) && !isWithin(realHome, realpathSync(path)));
}

/** The addresses of a registry that are not public. Any other name is not looked up, since that would carry it out. */
export async function registryAddresses(host: string): Promise<string[]> {
  const name = normalizeHost(host);
  if (name === undefined || !targetsOf(await surveyAll(false)).some((target) => target.host === name)) return [];
  const { lookupAll } = await import('../upstream/router.ts');
  return [...new Set(await lookupAll(name).catch(() => []))].filter((address) => !isPublic(address));
}
