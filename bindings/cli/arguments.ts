import { parseArgs } from 'node:util';
import { commonFlags, type FlagName, flags, usageError } from './flags.ts';

/** What a command accepts. */
export interface Syntax {
  readonly name: string;
  readonly usage: string;
  /** Beyond the common ones. */
  readonly flags: readonly FlagName[];
  /** Default: none. */
  readonly operands?: { readonly least: number; readonly most: number };
  readonly takesProgram?: boolean;
  /** It needs no provider or brings its own, so it has no `--on` or `--directory`. */
  readonly placeless?: boolean;
}

/** What was typed after the command's name. */
export class Arguments {
  readonly operands: string[] = [];
  /** What follows `--`. */
  readonly argv: string[] = [];
  readonly #values = new Map<FlagName, string[]>();
  readonly #command: Syntax;
  #problem: string | undefined;

  constructor(command: Syntax, args: string[]) {
    this.#command = command;
    // Not strict: Node's own messages advise moving a mistyped flag after `--`, where it would be run.
    const { tokens } = parseArgs({ args, options: flags, strict: false, tokens: true });
    let words = this.operands;
    for (const token of tokens) {
      if (token.kind === 'positional') words.push(token.value);
      else if (token.kind === 'option-terminator') words = command.takesProgram ? this.argv : words;
      else {
        const problem = this.#take(token);
        this.#problem ??= problem;
      }
    }
  }

  has(name: FlagName): boolean {
    return this.#values.has(name);
  }

  all(name: FlagName): string[] {
    return this.#values.get(name) ?? [];
  }

  value(name: FlagName): string | undefined {
    return this.all(name).at(-1);
  }

  refuseBoth(one: FlagName, other: FlagName): void {
    if (this.has(one) && this.has(other)) throw usageError(`Give --${one} or --${other}, not both.`);
  }

  /** Throws the first mistake. It is apart from parsing so that `--help` and `--json` hold in spite of one. */
  check(): void {
    const problem = this.#problem ?? this.#operandProblem();
    if (problem) throw usageError(`${problem}\nUsage: sandbay ${this.#command.name} ${this.#command.usage}`);
  }

  #take(token: { name: string; rawName: string; value?: string; inlineValue?: boolean }): string | undefined {
    const known = [...this.#command.flags, ...commonFlags(this.#command.placeless)];
    const name = known.find((candidate) => candidate === token.name);
    if (name === undefined) {
      const list = known.map((flag) => `--${flag}`).join(', ');
      const hint = this.#command.takesProgram ? ' The program and its own flags go after `--`.' : '';
      return `\`${this.#command.name}\` has no flag ${token.rawName}. It takes ${list}.${hint}`;
    }
    const flag = flags[name];
    if (flag.type === 'boolean' && token.value !== undefined) return `--${name} takes no value. Write just --${name}.`;
    if (flag.type === 'string' && (!token.value || (!token.inlineValue && token.value.startsWith('-')))) {
      return `--${name} needs a value. Write --${name} ${flag.value}.`;
    }
    this.#values.set(name, [...this.all(name), token.value ?? '']);
    return undefined;
  }

  #operandProblem(): string | undefined {
    const { operands = { least: 0, most: 0 }, takesProgram } = this.#command;
    const extra = this.operands[operands.most];
    if (extra !== undefined) return `Unexpected "${extra}".${takesProgram ? ' Put the program after `--`.' : ''}`;
    if (this.operands.length < operands.least && !this.has('older-than')) {
      return this.has('snapshots')
        ? 'Name a snapshot, or add --older-than. `sandbay ls --snapshots` shows their ids.'
        : 'Name a sandbox. `sandbay ls` shows their ids.';
    }
    if (takesProgram && !this.argv[0]) return 'Name the program to run, after `--`.';
    return undefined;
  }
}
