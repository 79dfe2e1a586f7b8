import type { ApprovalRule, Approvals } from '../generated/types.ts';
import { simpleCommands } from './simple-commands.ts';
import { fromInput, isKnown, programOf, type Words } from './words.ts';

/** Why a command cannot just run. */
export interface Objection {
  readonly decision: 'ask' | 'deny';
  readonly reason: string;
}

interface Rule extends ApprovalRule {
  readonly prefix: readonly string[];
}

const strictness = { allow: 0, ask: 1, deny: 2 };

const unknowable: Objection = {
  decision: 'ask',
  reason: 'Part of the command cannot be parsed, or is not known until it runs.',
};

function matches({ prefix, decision }: Rule, words: Words): boolean | 'maybe' {
  for (const [index, expected] of prefix.entries()) {
    const word = words[index];
    if (typeof word === 'object') return 'maybe';
    // `/bin/rm` is held back like `rm`, but `./git` is not trusted like `git`.
    const byName = index === 0 && decision !== 'allow' && programOf(words) === expected;
    if (word !== expected && !byName) return false;
  }
  return true;
}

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

function objectTo(words: Words, rules: readonly Rule[], defaults: boolean): Objection | undefined {
  const rule = rules.find((candidate) => matches(candidate, words) === true);
  if (rule && rule.decision !== 'allow') {
    const subject = rule.prefix.length > 0 ? rule.prefix.join(' ') : (programOf(words) ?? 'this command');
    const verb = rule.decision === 'deny' ? 'denies' : 'asks about';
    return { decision: rule.decision, reason: `A rule ${verb} \`${subject}\`. ${rule.reason ?? ''}`.trim() };
  }
  const stronger = rule ? rules.slice(0, rules.indexOf(rule)) : rules;
  const mayBeHeld = stronger.some((other) => other.decision !== 'allow' && matches(other, words) === 'maybe');
  if (mayBeHeld || !isKnown(words[0])) return unknowable;
  return defaults && !rule?.prefix.length ? forcedRemoval(words) : undefined;
}

/** What the rules have against the simple commands of a script or an argv. */
export function objections(
  source: string | readonly string[],
  { rules = [], resolver }: Approvals,
  terminal = false,
): Objection[] {
  const ranked = rules
    .map((rule) => ({
      ...rule,
      prefix: typeof rule.prefix === 'string' ? rule.prefix.trim().split(/\s+/) : rule.prefix,
    }))
    .sort((a, b) => b.prefix.length - a.prefix.length || strictness[b.decision] - strictness[a.decision]);
  // What is typed into a terminal is not inspected. With a pipe or a redirection, a shell may read something else.
  const typed = terminal && !/[|<]/.test(String(source));
  return simpleCommands(source)
    .filter(([first]) => !(typed && first === fromInput))
    .flatMap((words) => objectTo(words, ranked, resolver !== undefined) ?? []);
}
