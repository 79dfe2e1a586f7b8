import { SandboxError } from '../support/errors/sandbox-error.ts';
import { escapeControls } from '../support/escape-controls.ts';
import type { ApprovalRule } from '../support/generated/types.ts';

export const wordsOf = ({ prefix }: ApprovalRule): readonly string[] =>
  typeof prefix === 'string' ? prefix.trim().split(/\s+/) : prefix;

const asList = 'To match such a character itself, give the words as a list.';
const patterns =
  'Rules have no patterns. A prefix already matches whatever follows it, so end it before the pattern, as in "git push", or write a rule for each word. `prefix: []` matches every command.';
const operators =
  'Rules apply to each simple command, without its operators and redirections. Write a rule for each command.';

type Mistake = readonly [RegExp, string];

const inProgram: readonly Mistake[] = [
  [/^\w+\(/, 'A prefix names no tool. Give only the words of the command, such as "git push".'],
  [/^\^|[*?]/, patterns],
  [/^\w+=/, 'Assignments are not words of a command. Start with the program.'],
  [/^[^/]*\s/, 'Each item of a list is one word. Give the words as separate items, or as one string without the list.'],
  [
    /^(if|then|else|elif|fi|for|while|until|do|done|case|esac|function|!|\{|\[\[|\(.*|#.*)$/,
    'That is shell syntax, and not a program. Name the command inside it.',
  ],
];

const inAnyWord: readonly Mistake[] = [
  [/^(\*+|\.\*|\.\.\.|…)$|:\*$/, patterns],
  [/^(&&?|\|\|?|\d?>>?|<)$/, operators],
];

/** A list says that its words are meant as they are. A string looks like shell, and is not read as that. */
const inString: readonly Mistake[] = [
  [/\*|\{[^{]*,.*\}|^<.+>$/, `${patterns} ${asList}`],
  [/\||&&|;|^\d?[<>]|&$/, `${operators} ${asList}`],
  [/["'\\]/, 'Words are compared after unquoting. Leave out the quotes, and give a list if a word has spaces.'],
  [/[$`]/, `Rules expand nothing. End the prefix before that word. ${asList}`],
  [/[\p{Cc}\p{Cf}]/u, 'It has an invisible character. Remove it.'],
];

function mistakeIn(rule: ApprovalRule): string | undefined {
  const words = wordsOf(rule);
  const first = (mistakes: readonly Mistake[], among: readonly string[]): string | undefined =>
    mistakes.find(([pattern]) => among.some((word) => pattern.test(word)))?.[1];
  const general = first(inProgram, words.slice(0, 1)) ?? first(inAnyWord, words);
  if (general || typeof rule.prefix !== 'string') return general;
  return rule.prefix.trim().includes('\n') ? 'It has several lines. Write a rule for each.' : first(inString, words);
}

/** A rule that can never match would pass for a protection. */
export function unmatchableRule(provider: string, rules: readonly ApprovalRule[] = []): SandboxError | undefined {
  for (const [index, rule] of rules.entries()) {
    const mistake = mistakeIn(rule);
    if (mistake === undefined) continue;
    const field = `approvals.rules.${index}.prefix`;
    const prefix = escapeControls(JSON.stringify(rule.prefix));
    const message = `${provider}: \`${field}\` is ${prefix}, which can never match as it is meant. ${mistake}`;
    return new SandboxError('InvalidInput', message, { operation: provider, details: { field } });
  }
  return undefined;
}
