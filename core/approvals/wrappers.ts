import { anything, fromInput, isKnown, programOf, type Word, type Words } from './words.ts';

/** What a command goes on to run: a script to parse, or another command. */
export type Inner = string | Words;

const unknown: readonly Inner[] = [[anything]];

interface Syntax {
  /** Options that are whole in one word. */
  readonly alone?: RegExp;
  /** Options whose value is the next word. */
  readonly valued?: RegExp;
  /** Options with which nothing is run. */
  readonly inert?: RegExp;
  /** How many words stand between the options and the command. */
  readonly operands?: number;
}

const assignment = /^[^-=][^=]*=/;

const prefixes = new Map<string, Syntax>(
  Object.entries({
    builtin: {},
    busybox: {},
    command: { alone: /^-p$/, inert: /^-p?[vV]$/ },
    doas: { alone: /^-n$/, valued: /^-u$/ },
    env: {
      alone: /^(-[i0v]*|-[uC].+|--ignore-environment|--(unset|chdir)=.*|[^-=][^=]*=.*)$/s,
      valued: /^(-[uC]|--unset|--chdir)$/,
    },
    exec: { alone: /^-[cl]+$/, valued: /^-a$/ },
    ionice: { alone: /^-(t|[cn]\d+)$/, valued: /^-[cn]$/ },
    nice: { alone: /^(-n?-?\d+|--adjustment=.*)$/, valued: /^(-n|--adjustment)$/ },
    nohup: {},
    setsid: { alone: /^(-[cfw]+|--(ctty|fork|wait))$/ },
    stdbuf: { alone: /^(-[ioe].+|--(input|output|error)=.*)$/, valued: /^-[ioe]$/ },
    sudo: { alone: /^(-[EHnPS]+|--(user|group|preserve-env)=.*|[^-=][^=]*=.*)$/s, valued: /^(-[ug]|--user|--group)$/ },
    time: { alone: /^-[pv]$/, valued: /^-[fo]$/ },
    timeout: {
      alone: /^(-v|-[ks].+|--(foreground|preserve-status|verbose)|--(signal|kill-after)=.*)$/,
      valued: /^(-[ks]|--signal|--kill-after)$/,
      operands: 1,
    },
  }),
);

const xargsSyntax: Syntax = {
  alone: /^(-[0rtx]+|-[adEILnPs].+|--(null|no-run-if-empty|verbose)|--(max-args|max-procs|delimiter)=.*)$/s,
  valued: /^-[adEILnPs]$/,
};

/** The command after a wrapper's options. An option that is not listed makes it unknown. */
function afterOptions(args: Words, { alone, valued, inert, operands = 0 }: Syntax): Words {
  for (let index = 0; index < args.length; index += 1) {
    const word = args[index];
    if (!isKnown(word)) return [anything];
    if (inert?.test(word)) return [];
    if (valued?.test(word)) index += 1;
    else if (word === '--') {
      const rest = args.slice(index + 1 + operands);
      return isKnown(rest[0]) && assignment.test(rest[0]) ? afterOptions(rest, { ...(alone && { alone }) }) : rest;
    } else if (!alone?.test(word)) return word.startsWith('-') ? [anything] : args.slice(index + operands);
  }
  return [];
}

function shell(args: Words): readonly Inner[] {
  let letters = '';
  for (let index = 0; index < args.length; index += 1) {
    const word = args[index];
    if (!isKnown(word)) return word?.operand && !/[cs]/.test(letters) ? [] : unknown;
    if (word === '--version' || word === '--help') return [];
    if (/^([-+][a-zA-Z]*[oO][a-zA-Z]*|--rcfile|--init-file)$/.test(word)) index += 1;
    if (/^[-+][a-zA-Z]+$/.test(word)) letters += word;
    if (/^[-+]/.test(word)) continue;
    if (letters.includes('c')) return [word];
    // A script file is a program like any other.
    return letters.includes('s') ? unknown : sourced([word]);
  }
  return [[fromInput]];
}

const sourced = ([file]: Words): readonly Inner[] =>
  (isKnown(file) ? /^\/(dev|proc)\//.test(file) : !file?.operand) ? unknown : [];

const joined = (args: Words): readonly Inner[] => (args.every(isKnown) ? [args.join(' ')] : unknown);

const withoutDashes = (args: Words): Words => (args[0] === '--' ? args.slice(1) : args);

const filled = (words: Words, placeholder: string): Words =>
  words.map((word) => (isKnown(word) && word.includes(placeholder) ? { operand: true, single: true } : word));

function xargs(args: Words): readonly Inner[] {
  const command = afterOptions(args, xargsSyntax);
  if (command.length === 0) return [];
  const options = args.slice(0, args.length - command.length);
  const at = options.findIndex((word) => isKnown(word) && word.startsWith('-I'));
  if (at < 0) return [[...command, { operand: true }]];
  const placeholder = String(options[at]).slice(2) || options[at + 1];
  return isKnown(placeholder) ? [filled(command, placeholder)] : unknown;
}

function find(args: Words): readonly Inner[] {
  const commands: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of args) {
    if (word === ';' || (word === '+' && open?.at(-1) === '{}')) open = undefined;
    else if (open) open.push(word);
    else if (isKnown(word) && /^-(exec|ok)(dir)?$/.test(word)) {
      open = [];
      commands.push(open);
    }
  }
  return commands.map((command) => filled(command, '{}'));
}

const readers = new Map<string, (args: Words) => readonly Inner[]>([
  ...['sh', 'bash', 'dash', 'ash', 'ksh', 'mksh', 'zsh'].map((name) => [name, shell] as const),
  ['.', sourced],
  ['source', sourced],
  ['eval', (args) => joined(withoutDashes(args))],
  ['trap', (args) => joined(withoutDashes(args).slice(0, 1))],
  ['alias', (args) => (args.length > 0 ? unknown : [])],
  ...['su', 'fish', 'csh', 'tcsh', 'nu', 'pwsh'].map((name) => [name, () => unknown] as const),
  ['xargs', xargs],
  ['find', find],
]);

/** What a command runs in its turn, if it is one of the programs that exist to run others. */
export function wrappedBy(words: Words): readonly Inner[] {
  const program = programOf(words) ?? '';
  const syntax = prefixes.get(program);
  return syntax ? [afterOptions(words.slice(1), syntax)] : (readers.get(program)?.(words.slice(1)) ?? []);
}
