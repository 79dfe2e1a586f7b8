import { posix } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import { commandLine } from '../machine/shell/quote.ts';
import { anySignal } from '../support/async/signals.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../support/errors/result.ts';
import { checkAborted, SandboxError } from '../support/errors/sandbox-error.ts';
import type { Approvals, Content, SpawnInput } from '../support/generated/types.ts';
import { isOwn } from '../support/own-command.ts';
import type { Connection, Placement } from '../support/seam/driver.ts';
import { approval } from './events.ts';
import { digestOf, type Input, laterInput, noInput, readInput } from './input.ts';
import { Outside } from './outside.ts';
import { declined, notSent, Questions } from './questions.ts';
import type { Objection } from './rules.ts';

/** The parts of a call that say what would run. */
export type Command = Pick<
  SpawnInput,
  'command' | 'argv' | 'cwd' | 'env' | 'inheritEnv' | 'unsetEnv' | 'stdin' | 'detached' | 'escalate' | 'signal'
>;

const leavesJail =
  'The command asks to run outside the jail, with all of your access. Files of the sandbox that it runs, which the agent can write, will run unconfined.';
const hasNoJail =
  'The command asks to be escalated. This sandbox has no jail, so it and the files that it runs are unconfined.';

/** `attach` and `killProcess` reach only the jail, so nobody could find the process again. */
export const cannotDetach = (): SandboxError =>
  new SandboxError(
    'InvalidInput',
    'A command outside the jail ends with its handle, so it cannot be `detached`. Leave out `escalate` or `detached`.',
    { details: { field: 'detached' } },
  );

const display = ({ command, argv = [] }: Command): string => command ?? commandLine(argv);

/** What was approved is what runs, even if the caller changes its objects while the resolver decides. */
const snapshot = <Call extends Command>(input: Call): Call => ({
  ...input,
  ...structuredClone({ argv: input.argv, env: input.env, unsetEnv: input.unsetEnv }),
});

/** A script on a shell's standard input is judged up to this size. It asks in any case. */
const judgedInputBytes = 2 ** 20;

type Operation = 'exec' | 'spawn' | 'startTerminal';

type Start<Call, Output> = (connection: Connection, input: Call) => Fallible<Output>;

interface Admission {
  readonly connection: Connection;
  readonly stdin?: Content | undefined;
  /** Why it needs approval, if it starts on a remembered answer with its input still to come. */
  readonly owed?: string | undefined;
}

/** One question about commands that Sandbay will run later in a call. */
interface Ahead {
  readonly commands: readonly (readonly string[])[];
  /** What an answer for the session covers. With none, it always asks. */
  readonly subjects: readonly string[];
  readonly cwd: string;
  readonly reason: string;
  readonly signal: AbortSignal;
}

/** Every command of a handle passes here. It decides whether the command runs, and on which connection. */
export class Gate {
  readonly #approvals: Approvals;
  readonly #placement: Placement;
  readonly #connection: Connection;
  readonly #questions: Questions;
  /** By id, the processes and terminals whose first input is a question. */
  readonly #owed = new Map<string, { readonly command: Command; readonly reason: string }>();
  readonly #outside: Outside;

  constructor(placement: Placement, connection: Connection, approvals: Approvals = {}) {
    this.#approvals = approvals;
    this.#placement = placement;
    this.#connection = connection;
    this.#questions = new Questions(approvals.resolver);
    this.#outside = new Outside(placement, connection);
  }

  /** Calls `start` with the connection to run on and the input to send. With nothing to decide, it does so at once. */
  admit<Call extends Command, Output extends object>(
    operation: Operation,
    input: Call,
    start: Start<Call, Output>,
  ): Fallible<Output> {
    if (isOwn(input) || !(input.escalate || this.#hasRules)) {
      return start(this.#connection, { ...input, escalate: undefined });
    }
    const fixed = snapshot(input);
    return this.#whileOpen(() => this.#decide(operation, fixed)).andThen(({ connection, stdin, owed }) =>
      start(connection, { ...fixed, ...(stdin !== undefined && { stdin }), escalate: undefined }).andTee((started) => {
        if (owed === undefined || !('id' in started)) return;
        this.#owed.set(String(started.id), { command: fixed, reason: owed });
      }),
    );
  }

  /** Gives what to write to a process or a terminal. An answer for the session never covers input that nobody saw. */
  admitInput(id: string, content: Content, signal: AbortSignal | undefined): Fallible<Content> {
    const owed = this.#owed.get(id);
    if (owed === undefined) return okAsync(content);
    const command = { ...owed.command, signal };
    return this.#whileOpen(async () => {
      const input = await readInput(content, anySignal(this.#connection.closed, signal));
      const reason = `${owed.reason} It was approved for the session and is running, but this input is new.`;
      if (input.bytes.length === 0 && !input.open) return '';
      await this.#ask(command, { ...input, open: true }, reason, false).catch((error: unknown) => {
        input.discard?.();
        throw error;
      });
      this.#owed.delete(id);
      return input.content ?? content;
    }).mapErr(notSent);
  }

  /** The strictest thing that the rules have against a command. Nobody is asked. */
  async objection(argv: readonly string[]): Promise<Objection | undefined> {
    if (!this.#hasRules) return undefined;
    const found = (await import('./rules.ts')).objections(argv, this.#approvals);
    return found.find(({ decision }) => decision === 'deny') ?? found[0];
  }

  /** If this succeeds, the caller may run the commands as its `own`. */
  askAhead({ commands, subjects, cwd, reason, signal }: Ahead): Fallible<void> {
    const { closed } = this.#connection;
    const command = commands.map(commandLine).join('\n');
    const question = { sandboxId: this.#placement.id, command, cwd, envNames: [], escalate: false, reason };
    return approval(question.sandboxId, { argv: commands[0] }, () =>
      this.#questions.ask(
        JSON.stringify(subjects),
        { ...question, input: noInput, signal: AbortSignal.any([closed, signal]) },
        subjects,
      ),
    )
      .map(() => undefined)
      .mapErr((error) => (closed.aborted ? closed.reason : error));
  }

  /** A resolver brings the default rules with it. */
  get #hasRules(): boolean {
    return this.#approvals.resolver !== undefined || Boolean(this.#approvals.rules?.length);
  }

  #whileOpen<T>(work: () => Promise<T>): Fallible<T> {
    const { closed } = this.#connection;
    return attempt(work).mapErr((error) => (closed.aborted ? closed.reason : error));
  }

  /** Throws if a rule denies it. */
  async #judge(command: Command, source: string | readonly string[], terminal = false): Promise<Objection[]> {
    const found = this.#hasRules ? (await import('./rules.ts')).objections(source, this.#approvals, terminal) : [];
    const denial = found.find(({ decision }) => decision === 'deny');
    if (denial) await unwrap(approval(this.#placement.id, command, () => errAsync(declined('deny', denial.reason))));
    return found;
  }

  async #decide(operation: Operation, command: Command): Promise<Admission> {
    const leaves = Boolean(command.escalate && this.#placement.connectUnconfined);
    if (leaves && command.detached) throw cannotDetach();
    if (leaves) this.#placement.checkEscalation?.();
    const found = await this.#judge(command, command.command ?? command.argv ?? [], operation === 'startTerminal');
    if (command.escalate) found.push({ decision: 'ask', reason: leaves ? leavesJail : hasNoJail });
    const approved = found.length > 0 ? await this.#approve(operation, command, found) : {};
    const connection = leaves ? await unwrap(unlessAborted(this.#outside.connect(), command.signal)) : this.#connection;
    checkAborted(command.signal);
    this.#connection.closed.throwIfAborted();
    return { connection, ...approved };
  }

  async #approve(
    operation: Operation,
    command: Command,
    found: readonly Objection[],
  ): Promise<Omit<Admission, 'connection'>> {
    const absent = operation === 'exec' ? noInput : laterInput;
    const signal = anySignal(this.#connection.closed, command.signal);
    const input = command.stdin === undefined ? absent : await readInput(command.stdin, signal);
    const isScript = found.some(({ runsInput }) => runsInput) && input.bytes.length <= judgedInputBytes;
    try {
      const inScript = isScript ? await this.#judge(command, Buffer.from(input.bytes).toString()) : [];
      const reason = [...new Set([...inScript, ...found].map((one) => one.reason))].join(' ');
      const answer = await this.#ask(command, input, reason, !input.open || input === laterInput);
      return { stdin: input.content, owed: input.open && answer === 'remembered' ? reason : undefined };
    } catch (error) {
      input.discard?.();
      throw error;
    }
  }

  #ask(call: Command, input: Input, reason: string, canRemember: boolean): Promise<'accepted' | 'remembered'> {
    const { command, argv, env = {}, inheritEnv = true, unsetEnv = [], escalate = false } = call;
    const { id: sandboxId, root } = this.#placement;
    const cwd = posix.resolve(root, call.cwd ?? '.');
    const envNames = Object.keys(env).sort();
    const variables = [envNames.map((name) => [name, env[name]]), inheritEnv, [...unsetEnv].sort()];
    const key = JSON.stringify([command, argv, cwd, variables, escalate, digestOf(input), input.open]);
    const signal = anySignal(this.#connection.closed, call.signal);
    const question = { sandboxId, command: display(call), cwd, envNames, input, escalate, reason, signal };
    return unwrap(approval(sandboxId, call, () => this.#questions.ask(key, question, canRemember ? [key] : [])));
  }
}
