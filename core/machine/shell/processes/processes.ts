import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '../../../../spec/limits.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type * as types from '../../../support/generated/types.ts';
import { under } from '../../../support/paths.ts';
import type { Tap } from '../../tap.ts';
import { unattendedEnv } from '../../unattended.ts';
import { newToken } from '../channel/records.ts';
import type { Runner } from '../channel/runner.ts';
import { Command, sweep } from './command.ts';
import { launch } from './launch.ts';
import type { Plan } from './scripts.ts';
import { CappedSink, type Sink, StreamSink, tapped } from './sinks.ts';

/** How long to wait for output after the exit, when a background job holds the pipes open. */
const drainMs = 100;

export interface ShellSettings {
  readonly root: string;
  /** The sandbox's `markerName`. */
  readonly marker: string;
  /** For every command, on top of the variables that the shell starts with. With no stdin, a command line shows them. */
  readonly baseEnv?: Readonly<Record<string, string>> | undefined;
  /** The user's variables, on top of those. */
  readonly env?: Readonly<Record<string, string>> | undefined;
}

/** The commands of one connection. */
export class Processes {
  readonly #runner: Runner;
  readonly #settings: ShellSettings;
  readonly #commands = new Map<string, Command>();
  #running = 0;

  constructor(runner: Runner, settings: ShellSettings) {
    this.#runner = runner;
    this.#settings = settings;
    runner.closed.addEventListener('abort', () => {
      for (const command of this.#commands.values()) void this.#letGo(command);
    });
  }

  async run(input: types.MachineRunInput, tap?: Tap): Promise<types.RawExecResult> {
    const { signal, stdin, maxOutputBytes } = input;
    const [out, err] = [new CappedSink(maxOutputBytes), new CappedSink(maxOutputBytes)];
    const plan = this.#plan(input, stdin === undefined ? 'none' : this.#runner.shell.stdin ? 'direct' : 'file', true);
    const command = await this.#begin(plan, tapped(out, 'stdout', tap), tapped(err, 'stderr', tap));
    const began = performance.now();
    if (plan.stdin === 'direct') void command.feed(stdin ?? '');
    const abort = (): void => void command.abandon();
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    const exit = await command.ended.finally(() => signal?.removeEventListener('abort', abort));
    const durationMs = performance.now() - began;
    tap?.flush();
    if (await Promise.race([command.silent.then(() => false), sleep(drainMs, true)])) void command.release();
    // An abort during the drain still ends the background jobs.
    if (signal?.aborted) await command.kill();
    checkAborted(signal);
    if (command.brokenInput) throw command.brokenInput;
    const truncated = out.output.truncated || err.output.truncated;
    return { ...exit, durationMs, truncated, stdout: out.output.bytes(), stderr: err.output.bytes() };
  }

  async start(input: types.SpawnInput): Promise<types.RawProcess> {
    const { shell } = this.#runner;
    if (shell.buffered) {
      throw new SandboxError('Unsupported', 'This sandbox gives output only once a command has ended. Use `exec`.');
    }
    const [out, err] = [new StreamSink(), new StreamSink()];
    const plan = this.#plan(input, input.stdin === '' ? 'none' : shell.stdin ? 'direct' : 'parts', false);
    const command = await this.#begin(plan, out, err);
    const pid = await command.started;
    if (input.stdin === '') void command.input.end();
    else if (input.stdin !== undefined) void command.feed(input.stdin);
    command.ended.then(
      ({ outcome, exitCode }) => input.killOnFailure && outcome === 'exited' && exitCode !== 0 && command.abandon(),
      () => {},
    );
    const report = async function* (): AsyncGenerator<Uint8Array> {
      const ended = await command.ended;
      if (command.brokenInput) throw command.brokenInput;
      yield Buffer.from(JSON.stringify(ended));
    };
    const exit = ReadableStream.from(report());
    return { id: plan.id, pid, stdout: out.stream, stderr: err.stream, stdoutOffset: 0, stderrOffset: 0, exit };
  }

  async kill({ id, ...options }: types.KillProcessInput): Promise<boolean> {
    const command = this.#commands.get(id);
    if (command === undefined) return sweep(this.#runner, this.#settings.marker, id, options);
    const found = await command.kill(options);
    await command.ended;
    return found;
  }

  async writeStdin({ id, content, signal }: types.MachineWriteStdinInput): Promise<void> {
    const command = this.#commands.get(id);
    if (content === undefined) return command?.input.end();
    if (command?.running && (await command.input.write(content, signal))) return;
    throw new SandboxError('Closed', 'Cannot write: the process’s standard input is closed.');
  }

  get(id: string): Command | undefined {
    return this.#commands.get(id);
  }

  #plan(input: types.SpawnInput, stdin: Plan['stdin'], collected: boolean): Plan {
    const { root, marker, baseEnv, env } = this.#settings;
    const usersNames = Object.keys({ ...env, ...input.env });
    const inherited =
      input.inheritEnv === false ? [] : Object.entries({ ...baseEnv, ...unattendedEnv(usersNames), ...env });
    const kept = Object.fromEntries(inherited.filter(([name]) => !input.unsetEnv?.includes(name)));
    const cwd = input.cwd === undefined ? root : under(root, input.cwd);
    const hasSecrets = usersNames.length > 0;
    return { id: newToken(), marker, cwd, env: { ...kept, ...input.env }, hasSecrets, input, stdin, collected };
  }

  async #begin(plan: Plan, out: Sink, err: Sink): Promise<Command> {
    if (this.#running >= limits.processes) {
      const message = `The sandbox already runs ${limits.processes} commands. Wait for one, or kill one.`;
      throw new SandboxError('LimitExceeded', message);
    }
    const finish = (): void => void this.#running--;
    this.#running += 1;
    const launched = await launch(this.#runner, plan).catch((error) => {
      finish();
      throw error;
    });
    const command = new Command(this.#runner, plan, launched, out, err);
    this.#commands.set(plan.id, command);
    command.ended.then(finish, finish);
    void Promise.allSettled([command.ended, command.silent]).then(() => this.#commands.delete(plan.id));
    if (this.#runner.closed.aborted) void this.#letGo(command);
    return command;
  }

  async #letGo(command: Command): Promise<void> {
    const { reason } = this.#runner.closed;
    if (reason.code !== 'Closed') return command.channel.drop(reason);
    if (command.running) await command.abandon();
    await command.ended.catch(() => {});
    if (await Promise.race([command.silent.then(() => false), sleep(drainMs, true)])) await command.release();
  }
}
