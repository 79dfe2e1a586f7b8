import { basename } from 'node:path';

const secretWords = 'api[_-]?key|access[_-]?key|private[_-]?key|token|secret|passw(?:or)?d|authorization';

/** The forms in which makers issue keys, a login in an address, and a long value beside a telling name. */
const shapes = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
  /(?<![\w-])(?:sk-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[abpr]-|npm_|hf_|AIza|ya29\.|eyJ)(?=[\w-]{0,64}\d)[\w-]{20}/,
  /\bAKIA[A-Z\d]{16}\b/,
  /:\/\/[^\s/:@]{1,64}:(?![$<{]|pass(word)?@)[^\s/@]{1,256}@/,
  /\bBearer (?=[\w.~+/-]{0,64}\d)[\w.~+/-]{12}/i,
  new RegExp(`(?:${secretWords})["']?[ \\t]{0,8}[:=][ \\t]{0,8}["']?(?=[\\w+/-]{0,64}\\d)[\\w+/-]{16}`, 'i'),
];

/** Settings and data hold no prose about keys, so less is enough there. */
const shapesInData = [
  new RegExp(`(?:${secretWords})["']?[ \\t]{0,8}[:=][ \\t]{0,8}["']?\\w`, 'i'),
  /\bBearer \w/i,
  /:\/\/[^\s/@]{1,256}@/,
];

/** A run of letters and digits that nobody would type. */
const isRandom = (text: string): boolean =>
  (text.match(/[a-z\d]{20,}/gi) ?? []).some((run) => /\d/.test(run) && /[a-z]/i.test(run));

const isProse = (path: string): boolean => /\.(mdx?|markdown)$/i.test(path);
const isCode = (path: string): boolean => /\.([cm]?[jt]sx?|py|rb|go|rs|sh|css|html)$/i.test(path);
/** Codex keeps whole commands that were once approved in `.rules` files. */
const isData = (path: string): boolean => /\.(jsonc?|toml|ya?ml|ini|cfg|conf|properties|rules)$/i.test(path);

const credentialFolders =
  /(^|\/)(\.(ssh|aws|azure|gnupg|kube|docker|password-store|config\/(gh|gcloud))|\.?(secrets|credentials|keyrings))(\/|$)/;
const credentialFiles =
  /^\.?(env|envrc|netrc|npmrc|pypirc|pgpass|claude\.json)($|\.)|^id_[a-z\d]+$|\.(env|pem|key|p12|pfx|kdbx)$|(^|[^a-z])(o?auth|creds?|credentials?|secrets?|tokens?|passwords?|cookies?|(api)?keys?|accounts?|history)($|[^a-z])/i;

export const isCredentialPath = (path: string, isFolder: boolean): boolean =>
  credentialFolders.test(path) ||
  (!isFolder && !isProse(path) && !isCode(path) && credentialFiles.test(basename(path)));

/** The values of the caller's variables that are named as secrets. */
const ownSecrets = (): string[] =>
  Object.entries(process.env).flatMap(([name, value = '']) =>
    /(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) && value.trim().length >= 8 && !value.startsWith('/')
      ? value.trim()
      : [],
  );

const holds = (text: string, patterns: readonly RegExp[]): boolean =>
  patterns.some((pattern) => pattern.test(text)) || ownSecrets().some((secret) => text.includes(secret));

export const holdsCredential = (path: string, text: string): boolean =>
  holds(text, isData(path) ? [...shapes, ...shapesInData] : shapes);

/** Settings that hold a credential, fetch one, or run a program of the user's that may carry one. */
const credentialSettings =
  /\b(\w*keys?|\w*tokens?|secrets?|passw(or)?d|credentials?|o?auth|authorization|login|bearer|cookies?|env|environment|headers?|helper|mcp|hooks?|command|proxy|otel|telemetry)\b/;

const inWords = (name: string): string =>
  name
    .replaceAll(/(?<=[a-z\d])(?=[A-Z])|_/g, ' ')
    .toLowerCase()
    .trim();

/** Switches and counts, such as a limit of tokens, are no credentials whatever they are called. */
const isHarmless = (name: string, value: unknown): boolean =>
  typeof value === 'boolean' ||
  (typeof value === 'number' && /\b(limit|max|budget|tokens)\b/.test(inWords(name))) ||
  !credentialSettings.test(inWords(name));

const isClean = (text: string): boolean => !holds(text, [...shapes, ...shapesInData]) && !isRandom(text);

/** Under these, a name such as `.env` or `git push` is what a rule is about. To drop it would lift the rule. */
const rules = ['permission'];

/** A parsed settings file less all that could be a credential. */
export function withoutCredentials(value: unknown, areRules = false): unknown {
  if (typeof value === 'string') return isClean(value) ? value : undefined;
  if (Array.isArray(value)) return value.map((each) => withoutCredentials(each)).filter((each) => each !== undefined);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([name, each]) => isClean(name) && (areRules || isHarmless(name, each)))
      .map(([name, each]) => [name, withoutCredentials(each, areRules || rules.includes(name))])
      .filter(([, each]) => each !== undefined),
  );
}
