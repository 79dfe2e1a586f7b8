import { SandboxError } from '../../support/errors/sandbox-error.ts';

/** One search, for ripgrep and for `grep -E`. */
export interface Patterns {
  readonly ripgrep: string;
  readonly posix: string;
}

const same = (text: string): Patterns => ({ ripgrep: text, posix: text });
const special = /[\\^$.*+?()[\]{}|]/g;
const escaped = (text: string): string => text.replaceAll(special, '\\$&');

const refuse = (why: string): SandboxError =>
  new SandboxError('InvalidInput', `Cannot search for that pattern: ${why}. For plain text, set literal.`);

const classMembers: Readonly<Record<string, string>> = {
  '\\d': '0-9',
  '\\w': '[:alnum:]_',
  '\\s': '[:space:]',
  '\\t': '\t',
  '\\r': '\r',
  '\\n': '',
};

/** To ripgrep these are only ASCII, and to grep they are not. */
const unicodeClasses: Readonly<Record<string, string>> = {
  '[:alnum:]': '\\p{Alphabetic}\\d',
  '[:alpha:]': '\\p{Alphabetic}',
  '[:upper:]': '\\p{Uppercase}',
  '[:lower:]': '\\p{Lowercase}',
};

/** Enough for an alphabet. GNU grep takes minutes over thousands of members, so a wider range is left for it to refuse. */
const widestRange = 256;

/** GNU grep takes no range beyond ASCII in the C.UTF-8 locale, so its members are listed. */
const withoutWideRanges = (body: string): string =>
  body.replaceAll(/(.)-(\P{ASCII})/gsu, (range, from: string, to: string) => {
    const [first = 0, last = 0] = [from, to].map((end) => end.codePointAt(0));
    const start = Math.max(first, 0x80);
    if (last - start > widestRange) return range;
    const members = Array.from({ length: last - start + 1 }, (_, index) => String.fromCodePoint(start + index));
    return (first < start ? `${from}-\x7f` : '') + members.join('');
  });

/** POSIX has no escapes between brackets: there a character is plain by its position. */
function bracket(token: string): Patterns {
  const negated = token.startsWith('[^') ? '^' : '';
  const items = token.slice(1 + negated.length, -1).match(/\[:\w+:\]|\\.|./gsu) ?? [];
  const placed = new Set<string>();
  const members = items.map((item, index) => {
    if (item in classMembers) return classMembers[item];
    if (/^\\[a-z\d]/i.test(item)) throw refuse(`${item} is not supported between brackets`);
    const character = item.replace(/^\\/, '');
    const isRange =
      item === '-' && index > 0 && index < items.length - 1 && !((items[index - 1] ?? '') in classMembers);
    if (isRange || !['[', ']', '^', '-'].includes(character)) return character;
    placed.add(character);
    return '';
  });
  const only = (character: string): string => (placed.has(character) ? character : '');
  const body = `${only(']')}${members.join('')}${only('[')}${only('^')}${only('-')}`;
  if (body === '') {
    if (negated) return same('.');
    throw refuse(`${token} matches nothing within a line`);
  }
  if (!negated && body.startsWith('^')) return same(body === '^' ? '\\^' : '[-^]');
  const forRipgrep = body.replaceAll(/\[:\w+:\]|[\\[\]&~^]/g, (item) =>
    item.length > 1 ? (unicodeClasses[item] ?? item) : `\\${item}`,
  );
  return { ripgrep: `[${negated}${forRipgrep}]`, posix: `[${negated}${withoutWideRanges(body)}]` };
}

const translations: Readonly<Record<string, string>> = {
  // The first line may start with a byte order mark, and any line may end with CR.
  '^': '^(\ufeff)?',
  $: '\r?$',
  '(?:': '(',
  // In grep these are the edges of a word, and elsewhere the plain characters. Either is found.
  '\\<': '(\\b|<)',
  '\\>': '(\\b|>)',
  '\\d': '[0-9]',
  '\\D': '[^0-9]',
  '\\t': '\t',
  '\\r': '\r',
  '{': '\\{',
  '}': '\\}',
};

function translate(token: string): Patterns {
  const known = translations[token];
  if (known !== undefined) return same(known);
  if (token === '(?') throw refuse('lookaround and inline flags are not supported (there is ignore_case)');
  if (token === '[' || token === '\\') throw refuse(`${token} is left open`);
  if (/^\[:\w+:\]$/.test(token)) throw refuse(`${token} needs brackets of its own, as in [${token}]`);
  if (token.startsWith('[')) return bracket(token);
  if (/^\\[wWsSbB]$/.test(token)) return same(token);
  if (/^\\[a-z\d]/i.test(token)) throw refuse(`${token} is not supported`);
  if (token.startsWith('\\')) return same(escaped(token.slice(1)));
  // Whether a line matches does not depend on a quantifier being lazy.
  return same(token.replace(/(?<=.)\?$/, ''));
}

/** Takes the syntax that both programs can give the same meaning, and refuses the rest. */
export function patternsFor(pattern: string, literal: boolean): Patterns {
  if (pattern.includes('\n')) throw new SandboxError('InvalidInput', 'grep matches within one line. Search for one.');
  if (literal) return same(escaped(pattern));
  const tokens =
    pattern.match(/\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\(\?:?|\\.|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu) ?? [];
  const parts = tokens.map(translate);
  try {
    new RegExp(pattern);
  } catch (error) {
    throw refuse(String(error).split(': ').at(-1)?.toLowerCase() ?? '');
  }
  return { ripgrep: parts.map((part) => part.ripgrep).join(''), posix: parts.map((part) => part.posix).join('') };
}

/** What a model that found nothing may have meant otherwise. */
export function misreading(pattern: string, literal: boolean): string | undefined {
  if (literal) {
    return /\\|\||\.[*+]|^\^|\$$/.test(pattern) ? 'With literal, every character stands for itself.' : undefined;
  }
  const escapes = new Set(pattern.match(/\\.|\{,\d+\}/gs)?.filter((token) => /^(\\[|(){}+?]|\{)/.test(token)));
  if (escapes.size > 0) {
    return `${[...escapes].join(' ')} matched as plain text. The operators are written a|b, (a), a+, a? and a{0,2}.`;
  }
  return /[[(+?]|[^.]\*|\$\w|\w\^/.test(pattern.replaceAll(/\\./gs, '.'))
    ? 'The pattern was read as a regular expression. For plain text, set literal.'
    : undefined;
}
