import { posix } from 'node:path';
import { errAsync } from 'neverthrow';
import { anySignal } from '../async/signals.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../errors/result.ts';
import { checkAborted, SandboxError } from '../errors/sandbox-error.ts';
import { approval } from '../events/approvals.ts';
import type { Approvals, Capabilities, Sandbox, SpawnInput } from '../generated/types.ts';
import type { Connection, Placement } from '../sandbox/driver.ts';
import { commandLine } from '../shell/quote.ts';
import { isOwn } from './own.ts';
import { declined, Questions } from './questions.ts';
import type { Objection } from './rules.ts';

/** The parts of a call that say what would run. */
export type Command = Pick<
  SpawnInput,
  'command' | 'argv' | 'cwd' | 'env' | 'inheritEnv' | 'unsetEnv' | 'detached' | 'escalate' | 'signal'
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
const snapshot = <Input extends Command>(input: Input): Input => ({
  ...input,
  ...structuredClone({ argv: input.argv, env: input.env, unsetEnv: input.unsetEnv }),
});

/** One question about commands that Sandbay will run later in a call. */
interface Ahead {
  readonly commands: readonly (readonly string[])[];
  /** What an answer for the session covers. With none, it always asks. */
  readonly subjects: readonly string[];
  readonly cwd: string;
  readonly reason: string;
  readonly signal: AbortSignal;
}

/** By a handle's `capabilities`, which its views and copies share. */
export const gates: WeakMap<Capabilities, Gate> = new WeakMap();

export const gateOf = (sandbox: Sandbox): Gate | undefined => gates.get(sandbox.capabilities);

/** Every command of a handle passes here. It decides whether the command runs, and on which connection. */
export class Gate {
  readonly #approvals: Approvals;
  readonly #placement: Placement;
  readonly #connection: Connection;
  readonly #questions: Questions;
  #unconfined: Fallible<Connection> | undefined;

  constructor(placement: Placement, connection: Connection, approvals: Approvals = {}) {
    this.#approvals = approvals;
    this.#placement = placement;
    this.#connection = connection;
    this.#questions = new Questions(approvals.resolver);
  }

  /** Calls `start` with the connection to run on and the input to send. With nothing to decide, it does so at once. */
  admit<Input extends Command, Output>(
    input: Input,
    start: (connection: Connection, input: Input) => Fallible<Output>,
    { terminal = false } = {},
  ): Fallible<Output> {
    const sent = (given: Input): Input => ({ ...given, escalate: undefined });
    if (isOwn(input) || !(input.escalate || this.#hasRules)) return start(this.#connection, sent(input));
    const fixed = snapshot(input);
    return attempt(() => this.#decide(fixed, terminal))
      .mapErr((error) => (this.#connection.closed.aborted ? this.#connection.closed.reason : error))
      .andThen((connection) => start(connection, sent(fixed)));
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
        { ...question, signal: AbortSignal.any([closed, signal]) },
        subjects,
      ),
    ).mapErr((error) => (closed.aborted ? closed.reason : error));
  }

  /** A resolver brings the default rules with it. */
  get #hasRules(): boolean {
    return this.#approvals.resolver !== undefined || Boolean(this.#approvals.rules?.length);
  }

  async #decide(input: Command, terminal: boolean): Promise<Connection> {
    const leaves = Boolean(input.escalate && this.#placement.connectUnconfined);
    if (leaves && input.detached) throw cannotDetach();
    if (leaves) this.#placement.checkEscalation?.();
    const found = this.#hasRules
      ? (await import('./rules.ts')).objections(input.command ?? input.argv ?? [], this.#approvals, terminal)
      : [];
    const denial = found.find(({ decision }) => decision === 'deny');
    const { id } = this.#placement;
    if (denial) await unwrap(approval(id, input, () => errAsync(declined('deny', denial.reason))));
    const reasons = new Set(found.map(({ reason }) => reason));
    if (input.escalate) reasons.add(leaves ? leavesJail : hasNoJail);
    if (reasons.size > 0) await unwrap(approval(id, input, () => this.#ask(input, [...reasons].join(' '))));
    const connection = leaves ? await unwrap(unlessAborted(this.#outside(), input.signal)) : this.#connection;
    checkAborted(input.signal);
    this.#connection.closed.throwIfAborted();
    return connection;
  }

  #ask(input: Command, reason: string): Fallible<void> {
    const { command, argv, env = {}, inheritEnv = true, unsetEnv = [], escalate = false } = input;
    const { id: sandboxId, root } = this.#placement;
    const cwd = posix.resolve(root, input.cwd ?? '.');
    const envNames = Object.keys(env).sort();
    const variables = envNames.map((name) => [name, env[name]]);
    const key = JSON.stringify([command, argv, cwd, variables, inheritEnv, [...unsetEnv].sort(), escalate]);
    const signal = anySignal(this.#connection.closed, input.signal);
    return this.#questions.ask(key, { sandboxId, command: display(input), cwd, envNames, escalate, reason, signal });
  }

  /** Opened on first need, and again only after it failed or was lost. It closes with the handle. */
  #outside(): Fallible<Connection> {
    const { closed } = this.#connection;
    const forget = (): void => {
      this.#unconfined = undefined;
    };
    this.#unconfined ??= attempt(async () => {
      closed.throwIfAborted();
      const opening = this.#placement.connectUnconfined?.(closed);
      if (opening === undefined) return this.#connection;
      const outside = await unwrap(opening);
      const close = (): void => outside.close(closed.reason);
      outside.closed.addEventListener('abort', forget);
      if (closed.aborted) close();
      else closed.addEventListener('abort', close, { signal: outside.closed });
      return outside;
    }).orTee(forget);
    return this.#unconfined;
  }
}
