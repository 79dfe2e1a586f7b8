import { type CommandArgument, forEachChild, parse, type SyntaxNode, type WordPart } from 'unbash';
import { anything, type Word, type Words } from './words.ts';
import { type Inner, wrappedBy } from './wrappers.ts';

/** Wrappers nested deeper than this are not followed, and count as unknown. */
const maxDepth = 16;

const isLiteral = (part: WordPart): boolean =>
  part.type === 'DoubleQuoted'
    ? part.parts.every(isLiteral)
    : part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted';

function toWord(word: CommandArgument): Word {
  if (word.type === 'Assignment') return word.text;
  const parts = word.parts ?? [];
  if (parts.every(isLiteral)) return word.value;
  const pattern = parts.every((part) => isLiteral(part) || part.type === 'Glob');
  return {
    operand: pattern ? !word.value.startsWith('-') : /^"?[\w./~]/.test(word.text),
    single: parts.every((part) => isLiteral(part) || (part.type === 'DoubleQuoted' && !part.text.includes('@'))),
    start: /^"?([\w.=-]*)/.exec(word.text)?.[1],
  };
}

function commandsOfScript(script: string): Words[] {
  const found: Words[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Script' && node.errors?.length) found.push([anything]);
    if ('script' in node && node.script === undefined) found.push([anything]);
    if (node.type === 'Command' && node.name) found.push([node.name, ...node.args].map(toWord));
    if (node.type === 'Command') {
      // dash reads `a &>file b` as two commands.
      const split = node.redirects.find(({ operator }) => operator.startsWith('&>'));
      if (split) found.push(node.args.filter(({ pos }) => pos > split.pos).map(toWord));
    }
    forEachChild(node, visit);
  };
  try {
    visit(parse(script));
  } catch {
    found.push([anything]);
  }
  return found;
}

/** Every simple command that a script or an argv would run. What cannot be read is a command of one unknown word. */
export function simpleCommands(source: Inner, depth = 0): Words[] {
  if (depth > maxDepth) return [[anything]];
  return (typeof source === 'string' ? commandsOfScript(source) : [source])
    .filter((words) => words.length > 0)
    .flatMap((words) => [words, ...wrappedBy(words).flatMap((inner) => simpleCommands(inner, depth + 1))]);
}
