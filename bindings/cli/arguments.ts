import { type Flag, type FlagName, flags, usageError } from './flags.ts';
import { flagsOf, guess, parserFor, type Syntax } from './parser.ts';

/** What was typed after the command's name. */
export class Arguments {
  readonly operands: string[];
  /** What follows `--`. */
  readonly argv: string[] = [];
  readonly #values = new Map<FlagName, string[]>();
  readonly #command: Syntax;
  #problem: string | undefined;

  constructor(command: Syntax, args: string[]) {
    this.#command = command;
    const parser = parserFor(command);
    for (const name of flagsOf(command))
      parser.on(`option:${name}`, (value?: string | null) => this.#take(name, value ?? ''));
    const end = args.includes('--') ? args.indexOf('--') : args.length;
    const { operands, unknown } = parser.parseOptions(args.slice(0, end));
    this.operands = operands;
    if (command.takesProgram) this.argv = args.slice(end + 1);
    else this.operands = [...operands, ...args.slice(end + 1)];
    // What follows `=` is not repeated: it may be a key.
    const [stranger] = unknown[0]?.split('=') ?? [];
    if (stranger) this.#problem ??= this.#flagProblem(stranger);
  }

  has(name: FlagName): boolean {
    return this.#values.has(name);
  }

  takes(name: FlagName): boolean {
    return this.#command.flags.includes(name);
  }

  all(name: FlagName): string[] {
    return this.#values.get(name) ?? [];
  }

  value(name: FlagName): string | undefined {
    return this.all(name).at(-1);
  }

  /** For a default that has been looked up, and must hold from now on. */
  pin(name: FlagName, value: string): void {
    this.#values.set(name, [value]);
  }

  refuseBoth(one: FlagName, other: FlagName): void {
    if (this.has(one) && this.has(other)) throw usageError(`Give --${one} or --${other}, not both.`);
  }

  /** Throws the first mistake. It is apart from parsing so that `--help` and `--json` hold in spite of one. */
  check(): void {
    const problem = this.#problem ?? this.#operandProblem();
    if (problem) throw usageError(`${problem}\nUsage: sandbay ${this.#command.name} ${this.#command.usage}`);
  }

  #take(name: FlagName, value: string): void {
    const flag: Flag = flags[name];
    if (flag.value && value === '')
      this.#problem ??= `--${name} needs a value. Write --${name}${name === 'agent-arg' ? '=' : ' '}${flag.value}.`;
    else this.#values.set(name, [...this.all(name), value]);
  }

  #flagProblem(typed: string): string {
    const known = flagsOf(this.#command).map((flag) => `--${flag}`);
    if (known.includes(typed)) return `${typed} takes no value. Write just ${typed}.`;
    const hint = this.#command.takesProgram ? ' The program and its own flags go after `--`.' : '';
    const advice = guess(parserFor(this.#command), typed) || ` It takes ${known.join(', ')}.${hint}`;
    return `\`${this.#command.name}\` has no flag ${typed}.${advice}`;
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
    if (takesProgram && !this.argv[0] && !this.takes('agent')) return 'Name the program to run, after `--`.';
    return undefined;
  }
}
