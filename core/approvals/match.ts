import { isOption, nextOperands, type Spelled, syntaxes } from './programs.ts';
import { isKnown, type Words } from './words.ts';

/** How many of a command's words it takes to hold all of a rule's. `maybe`: a computed word decides. */
type Reach = number | 'maybe' | undefined;

interface Option {
  readonly name: string;
  readonly value?: string | undefined;
}

function partsOf({ program, args }: Spelled): { operands: string[]; options: Option[] } {
  const operands: string[] = [];
  const options: Option[] = [];
  const words = args.filter(isKnown).values();
  for (const word of words) {
    const [, name, value] = /^(-[^=]+)=(.*)$/s.exec(word) ?? [];
    if (name) options.push({ name, value });
    else if (!isOption(word)) operands.push(word);
    else if (syntaxes.get(program)?.valued?.test(word)) options.push({ name: word, value: words.next().value });
    else if (/^-[a-zA-Z]{2,3}$/.test(word)) options.push(...[...word.slice(1)].map((one) => ({ name: `-${one}` })));
    else options.push({ name: word });
  }
  return { operands, options };
}

/** Programs take their options in any order, and one letter among others. */
function reachOfOption({ name, value }: Option, args: Words): Reach {
  const bare = (option: string): string => option.replace(/^--(?=..)/, '-');
  let computed = false;
  for (const [index, word] of args.entries()) {
    if (!isKnown(word)) computed ||= !word.operand;
    if (!isKnown(word) || !isOption(word)) continue;
    const next = args[index + 1];
    if (value === undefined) {
      const inGroup = name.length === 2 && /^-[a-zA-Z]+/.exec(word)?.[0].includes(name.slice(1), 1);
      if (inGroup || bare(word.replace(/=.*/s, '')) === bare(name)) return index + 1;
    } else if (bare(word) === `${bare(name)}=${value}` || (name.length === 2 && word === name + value)) {
      return index + 1;
    } else if (bare(word) === bare(name)) {
      if (next === value) return index + 2;
      computed ||= typeof next === 'object';
    }
  }
  return computed ? 'maybe' : undefined;
}

/** Any word of a program that is not listed could be its subcommand, as in `make -j 4 build deploy`. */
function reachInAnyPlace(operands: readonly string[], args: Words): Reach {
  let reach = 0;
  for (const operand of operands) {
    reach = args.indexOf(operand, reach) + 1;
    if (reach === 0) return args.every(isKnown) ? undefined : 'maybe';
  }
  return reach;
}

/** Follows subcommands past the options before each. `ends` are the places after the last, and `_` is any word. */
export function follow(operands: readonly string[], { program, args }: Spelled): { ends: number[]; computed: boolean } {
  let ends = [0];
  let computed = false;
  for (const [depth, operand] of operands.entries()) {
    // After a subcommand, the same letter can be another option.
    const places = nextOperands(args, ends, depth === 0 ? syntaxes.get(program) : undefined);
    computed ||= places.some((place) => !isKnown(args[place]));
    ends = places.filter((place) => operand === '_' || args[place] === operand).map((place) => place + 1);
  }
  return { ends, computed };
}

function reachOfOperands(operands: readonly string[], command: Spelled): Reach {
  if (!syntaxes.has(command.program)) return reachInAnyPlace(operands, command.args);
  const { ends, computed } = follow(operands, command);
  if (ends.length > 0) return ends.reduce((a, b) => Math.max(a, b));
  return computed ? 'maybe' : undefined;
}

/** Finds the words of an `ask` or `deny` rule in a command that spells them in another way. */
export function reachOf(rule: Spelled, command: Spelled): Reach {
  if (rule.name !== command.name && rule.name !== command.program) return undefined;
  const { operands, options } = partsOf(rule);
  const reaches = [reachOfOperands(operands, command), ...options.map((one) => reachOfOption(one, command.args))];
  if (reaches.includes(undefined)) return undefined;
  if (reaches.includes('maybe')) return 'maybe';
  return 1 + Math.max(...reaches.map(Number)) - command.shift;
}
