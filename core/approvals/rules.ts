import type { ApprovalRule, Approvals } from '../support/generated/types.ts';
import { wordsOf } from './check-rules.ts';
import { indirectCommands } from './indirect.ts';
import { reachOf } from './match.ts';
import { type Spelled, spell } from './programs.ts';
import { simpleCommands } from './simple-commands.ts';
import { fromInput, isKnown, programOf, type Words } from './words.ts';

/** Why a command cannot just run. */
export interface Objection {
  readonly decision: 'ask' | 'deny';
  readonly reason: string;
  /** A shell reads its commands from standard input. */
  readonly runsInput?: boolean;
}

interface Rule extends ApprovalRule {
  readonly prefix: readonly string[];
  readonly spelled: Spelled;
}

const strictness = { allow: 0, ask: 1, deny: 2 };

const unknowable: Objection = {
  decision: 'ask',
  reason: 'Part of the command cannot be parsed, or is not known until it runs.',
};

const typedInto: Objection = {
  decision: 'ask',
  reason: 'The command starts a shell in a terminal, and rules do not see what is typed into it.',
};

const holdsBack = ({ decision }: Rule): boolean => decision !== 'allow';

/** `/bin/rm` is held back like `rm`, but `./git` is not trusted like `git`. */
const startsWith = (words: Words, rule: Rule): boolean =>
  rule.prefix.every(
    (expected, index) => words[index] === expected || (index === 0 && holdsBack(rule) && programOf(words) === expected),
  );

function forcedRemoval(words: Words): Objection | undefined {
  if (programOf(words) !== 'rm') return undefined;
  const end = words.indexOf('--');
  const args = words.slice(1, end < 0 ? undefined : end);
  const has = (short: RegExp, long: string): boolean =>
    args.filter(isKnown).some((word) => short.test(word) || (word.length > 2 && long.startsWith(word)));
  if (has(/^-(?!-).*[rR]/, '--recursive') && has(/^-(?!-).*f/, '--force')) {
    return { decision: 'ask', reason: 'The command removes files recursively and by force.' };
  }
  return args.some((word) => !isKnown(word) && !word.operand) ? unknowable : undefined;
}

/**
 * The rule that the command starts with decides, unless a stricter one is found in words that it does not name.
 * So another spelling can only make a command harder to run.
 */
function ruleFor(words: Words, rules: readonly Rule[]): { rule: Rule | undefined; mayBeHeld: boolean } {
  const written = rules.find((rule) => startsWith(words, rule));
  const command = spell(words);
  let rule = written;
  let mayBeHeld = false;
  for (const other of rules) {
    if (strictness[other.decision] <= strictness[rule?.decision ?? 'allow']) continue;
    const [program] = other.prefix;
    if (program === undefined || (isKnown(words[0]) && program.includes('/') && program !== words[0])) continue;
    const reach = isKnown(words[0]) ? reachOf(other.spelled, command) : 'maybe';
    if (reach === 'maybe') mayBeHeld = true;
    else if (reach !== undefined && reach > (written?.prefix.length ?? 0)) rule = other;
  }
  return { rule, mayBeHeld };
}

function objectTo(words: Words, rules: readonly Rule[], defaults: boolean): Objection | undefined {
  const { rule, mayBeHeld } = ruleFor(words, rules);
  if (rule && rule.decision !== 'allow') {
    const subject = rule.prefix.length > 0 ? rule.prefix.join(' ') : (programOf(words) ?? 'this command');
    const verb = rule.decision === 'deny' ? 'denies' : 'asks about';
    return { decision: rule.decision, reason: `A rule ${verb} \`${subject}\`. ${rule.reason ?? ''}`.trim() };
  }
  if (mayBeHeld) return unknowable;
  return defaults && !rule?.prefix.length ? forcedRemoval(words) : undefined;
}

/** What the rules have against the simple commands of a script or an argv. */
export function objections(
  source: string | readonly string[],
  { rules = [], resolver }: Approvals,
  terminal = false,
): Objection[] {
  const ranked = rules
    .map((rule) => ({ ...rule, prefix: wordsOf(rule), spelled: spell(wordsOf(rule)) }))
    .sort((a, b) => b.prefix.length - a.prefix.length || strictness[b.decision] - strictness[a.decision]);
  const named = ranked.filter(({ prefix }) => prefix.length > 0);
  const defaults = resolver !== undefined;
  // With a pipe or a redirection, a shell in a terminal may read something other than what is typed.
  const typed = terminal && !/[|<]/.test(String(source));
  return simpleCommands(source).flatMap((words, index, all) => {
    if (typed && words[0] === fromInput) {
      const isAllowed = ruleFor(all[index - 1] ?? [], named).rule?.decision === 'allow';
      return ranked.some(holdsBack) && !isAllowed ? [typedInto] : [];
    }
    const direct = objectTo(words, ranked, defaults) ?? (isKnown(words[0]) ? undefined : unknowable);
    return [
      ...(direct ? [{ ...direct, runsInput: words[0] === fromInput }] : []),
      ...indirectCommands(words).flatMap((inner) => objectTo(inner, named, defaults) ?? []),
    ];
  });
}
