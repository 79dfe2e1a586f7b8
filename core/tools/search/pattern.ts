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
  const forRipgrep = body.replaceAll(/\[:\w+:\]|[\\[\]&~^]/g, (item) => (item.length > 1 ? item : `\\${item}`));
  if (negated || !body.startsWith('^')) return { ripgrep: `[${negated}${forRipgrep}]`, posix: `[${negated}${body}]` };
  return same(body === '^' ? '\\^' : '[-^]');
}

const translations: Readonly<Record<string, string>> = {
  // The first line may start with a byte order mark, and any line may end with CR.
  '^': '^(\ufeff)?',
  $: '\r?$',
  '(?:': '(',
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
