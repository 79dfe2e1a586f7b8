import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Matcher, PairMatcher, RequestMatch, RequestTransformation } from '../support/generated/types.ts';
import { hostAdvice, matchesHost, normalizePattern, type Target } from './hosts.ts';
import { formatLogin, isAuthorization, type LoginSwap, loginSwapOf, readLogin } from './login.ts';
import { compileMatch, type Pair, type RequestHead } from './matchers.ts';

interface Rule {
  /** Equal for rules with the same match, however it is written. */
  readonly identity: string;
  readonly host: string;
  readonly port: number | undefined;
  readonly allowPlainHttp: boolean;
  readonly matches: (request: RequestHead) => boolean;
  readonly headers: readonly Pair[];
  readonly login: LoginSwap | undefined;
  readonly holdsSecret: boolean;
}

const token = /^[\w!#$%&'*+.^`|~-]+$/;
const framingOrRouting =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|proxy-.*)$/i;

const invalid = (host: string, problem: string): SandboxError =>
  new SandboxError('InvalidInput', `The request transformation for ${JSON.stringify(host)} ${problem}`, {
    details: { field: 'transformations' },
  });

function checkHeader(host: string, [name, value]: Pair): void {
  if (!token.test(name)) {
    // What follows the first bad character may be a value, as in "Authorization: Bearer …".
    const start = JSON.stringify(/^[\w-]*.?/s.exec(name)?.[0]);
    throw invalid(host, `has a bad header name, starting ${start}. Use letters, digits and hyphens.`);
  }
  if (framingOrRouting.test(name)) {
    throw invalid(host, `cannot set ${name}, which frames or routes the request. Leave it out.`);
  }
  if (/[^\t\x20-\x7e]/.test(value)) {
    throw invalid(
      host,
      `has a line break, a control character or a character outside ASCII in the value of ${name}. Remove it; a value read from a file often ends in a line break.`,
    );
  }
}

function identityOf(host: string, { port, path, method, queryString, headers }: RequestMatch): string {
  const text = (matcher?: Matcher): unknown => [matcher?.exact, matcher?.startsWith, matcher?.regex];
  const name = (key?: Matcher): unknown => [key?.exact?.toLowerCase(), key?.startsWith?.toLowerCase(), key?.regex];
  const pairs = (list: readonly PairMatcher[] | undefined, readKey: typeof text): string[] =>
    (list ?? []).map(({ key, value }) => JSON.stringify([readKey(key), text(value)])).sort();
  const methods = method?.map((each) => each.toUpperCase()).sort();
  return JSON.stringify([host, port, text(path), methods, pairs(queryString, text), pairs(headers, name)]);
}

function compileRule({ match, transform, allowPlainHttp = false }: RequestTransformation): Rule {
  const host = normalizePattern(match.host);
  if (host === undefined) throw invalid(match.host, `does not name a host. ${hostAdvice}`);
  if (match.method?.length === 0) throw invalid(host, 'lists no method. Leave the list out to match every method.');
  const method = match.method?.find((each) => !token.test(each));
  if (method !== undefined) throw invalid(host, `lists ${JSON.stringify(method)}, which is not an HTTP method.`);
  const headers = Object.entries(transform.headers);
  for (const header of headers) checkHeader(host, header);
  // A rule that sets only the values that it matches on holds nothing that the sandbox does not send itself.
  const holdsSecret = headers.some(([, set]) => !match.headers?.some(({ value }) => value?.exact === set));
  try {
    const identity = identityOf(host, match);
    const [matches, login] = [compileMatch(match), loginSwapOf({ match, transform })];
    return { identity, host, port: match.port, allowPlainHttp, matches, headers, login, holdsSecret };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw invalid(host, `has a regex that JavaScript cannot read. ${error.message}.`);
  }
}

const isFor = (rule: Rule, { host, port }: Target): boolean =>
  matchesHost(rule.host, host) && (rule.port ?? port) === port;

/** A set of rules. The field is private so that printing one shows no secret. */
export class Transformations {
  readonly #rules: readonly Rule[];

  /** A rule takes the place of an earlier one with the same match. */
  constructor(rules: readonly Rule[]) {
    this.#rules = [...new Map(rules.map((rule) => [rule.identity, rule])).values()];
  }

  /** An added rule that sets nothing only removes the earlier one. */
  with(added: Transformations): Transformations {
    const merged = new Transformations([...this.#rules, ...added.#rules]);
    return new Transformations(merged.#rules.filter((rule) => rule.headers.length > 0));
  }

  get secretHosts(): string[] {
    return [...new Set(this.#rules.filter((rule) => rule.holdsSecret).map((rule) => rule.host))];
  }

  covers(target: Target): boolean {
    return this.#rules.some((rule) => isFor(rule, target));
  }

  namesPort(target: Target): boolean {
    return this.#rules.some((rule) => rule.port !== undefined && isFor(rule, target));
  }

  /** What every matching rule sets, in order, so that the last to set a header wins. */
  headersFor(target: Target, request: RequestHead, confidential: boolean): Pair[] {
    const sent = readLogin(request.headers);
    // The user and the password may each be the placeholder of another rule.
    let swapped = sent;
    return this.#rules
      .filter((rule) => isFor(rule, target) && (confidential || rule.allowPlainHttp))
      .flatMap(({ matches, headers, login }) => {
        if (login === undefined || !sent.includes(login.placeholder)) return matches(request) ? headers : [];
        const bare = request.headers.map(
          (header): Pair => (isAuthorization(header) ? [header[0], `Basic ${login.placeholder}`] : header),
        );
        if (!matches({ ...request, headers: bare })) return [];
        swapped = swapped.map((part, index) => (sent[index] === login.placeholder ? login.secret : part));
        return headers.map((header) => (isAuthorization(header) ? formatLogin(swapped) : header));
      });
  }
}

export const compileTransformations = (rules: readonly RequestTransformation[]): Transformations =>
  new Transformations(rules.map(compileRule));
