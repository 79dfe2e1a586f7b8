import { ignore, toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content, Exit } from '../../../support/generated/types.ts';
import { signalName } from '../../host/processes/signals.ts';
import type { KillOptions } from '../../host/processes/tree.ts';
import type { Channel } from '../channel/channel.ts';
import { failure, lost } from '../channel/failure.ts';
import type { Runner } from '../channel/runner.ts';
import sweepScript from '../sweep.sh.ts';
import { sweepArguments } from '../sweep.ts';
import type { Input, Launched } from './launch.ts';
import type { Plan } from './scripts.ts';
import type { Sink } from './sinks.ts';

/** Ends the processes that a variable proves, and tells whether any was running. */
export async function sweep(runner: Runner, marker: string, value?: string, options?: KillOptions): Promise<boolean> {
  const args = sweepArguments(marker, value, options);
  return (await runner.run({ action: 'end the processes', script: sweepScript, args, lane: 'kill' })) !== '';
}

/** One started command, and all that descends from it. */
export class Command {
  readonly input: Input;
  readonly channel: Channel;
  /** Gives its pid. */
  readonly started: Promise<number>;
  /** Resolves when its first process has ended, and after a kill when the whole tree has. */
  readonly ended: Promise<Exit>;
  /** Resolves once nothing more can come from it. */
  readonly silent: Promise<unknown>;
  running = true;
  /** Why it was killed, if the source of its input failed. */
  brokenInput: SandboxError | undefined;
  readonly #runner: Runner;
  readonly #plan: Plan;
  readonly #sinks: readonly Sink[];
  readonly #begun = Promise.withResolvers<number>();
  readonly #exits = { stdout: Promise.withResolvers<string[]>(), stderr: Promise.withResolvers<string[]>() };
  // Shells make no remark on these two.
  readonly #likelySignals = new Set(['SIGINT', 'SIGPIPE']);
  #killing: Promise<unknown> | undefined;
  #timedOut = false;

  constructor(runner: Runner, plan: Plan, { channel, input }: Launched, stdout: Sink, stderr: Sink) {
    this.#runner = runner;
    this.#plan = plan;
    this.#sinks = [stdout, stderr];
    this.channel = channel;
    this.input = input;
    this.started = this.#begun.promise;
    this.silent = Promise.all([this.#pump('stdout', stdout), this.#pump('stderr', stderr)]);
    this.ended = this.#awaitEnd();
    for (const promise of [this.started, this.ended, this.#exits.stdout.promise]) promise.catch(ignore);
  }

  async kill(options: KillOptions = {}): Promise<boolean> {
    const { marker, id } = this.#plan;
    const { buffered } = this.#runner.shell;
    const endTree = async (): Promise<boolean> => {
      if (!buffered) await this.started.catch(ignore);
      this.#likelySignals.add(options.killSignal ?? 'SIGTERM');
      let found = await sweep(this.#runner, marker, id, options);
      // Nothing tells when a buffered command has started.
      while (buffered && this.running && !found) found = await sweep(this.#runner, marker, id, options);
      for (const sink of this.#sinks) sink.flush?.();
      return found;
    };
    const killing = endTree();
    this.#killing = killing.catch(ignore);
    return killing;
  }

  /** Kills it. If that fails, those who wait for it are told. */
  abandon(): Promise<unknown> {
    return this.kill().catch((error) => this.channel.drop(toSandboxError(error)));
  }

  /** Frees the channel, which a background job would hold for as long as it runs. */
  async release(): Promise<void> {
    const { marker, id } = this.#plan;
    await sweep(this.#runner, `${marker}_RELAY`, id, { killSignal: 'SIGKILL' }).catch(() => this.channel.drop());
  }

  /** Gives it all of its input. It may stop reading early, but must not take a broken source for a whole one. */
  async feed(content: Content): Promise<void> {
    try {
      if (await this.input.write(content)) await this.input.end();
    } catch (error) {
      if (!this.running) return;
      const { code, message, details } = toSandboxError(error);
      const told = `The command was killed, as its \`stdin\` failed. ${message}`;
      this.brokenInput = new SandboxError(code === 'ConnectionLost' ? 'Failed' : code, told, { details });
      await this.abandon();
    }
  }

  async #awaitEnd(): Promise<Exit> {
    const { input, collected } = this.#plan;
    const timeOut = (): void => {
      this.#timedOut = true;
      void this.abandon();
    };
    const timer = input.timeoutMs === undefined ? undefined : setTimeout(timeOut, input.timeoutMs);
    const [, status, remark] = await this.#exits.stderr.promise.finally(() => {
      clearTimeout(timer);
      this.running = false;
      this.channel.endInput();
    });
    await this.started;
    if (collected) await this.#exits.stdout.promise;
    await this.#killing;
    const exitCode = Number(status);
    if (!Number.isInteger(exitCode)) throw lost();
    const name = signalName(exitCode - 128);
    const signaled = exitCode > 128 && (remark === 'signaled' || this.#likelySignals.has(name));
    if (this.#timedOut) return { outcome: 'timedOut', exitCode: 124, signal: signaled ? name : undefined };
    return signaled ? { outcome: 'signaled', exitCode, signal: name } : { outcome: 'exited', exitCode };
  }

  async #pump(name: 'stdout' | 'stderr', sink: Sink): Promise<void> {
    const { id, collected, cwd, input } = this.#plan;
    const reports = name === 'stderr';
    let [begun, before] = [false, ''];
    try {
      for await (const item of this.channel.output(name, id, reports || collected ? 2 : 1)) {
        if (!Array.isArray(item)) {
          if (begun) await sink.add(item);
          else before = (before + item).slice(-8192);
        } else if (item[0] === 'begin') {
          begun = true;
          if (reports) this.#begun.resolve(Number(item[1]));
        } else {
          const action = item[1] === '2' ? `start in ${cwd}` : `run ${input.argv?.[0] ?? 'the command'}`;
          if (reports && !begun) this.#begun.reject(failure(action, before));
          this.#exits[name].resolve(item);
        }
      }
      // An output that was cut off must not pass for a whole one.
      if (reports) {
        await this.channel.ended;
        this.#exits.stderr.reject(lost());
      }
      await this.#exits.stderr.promise;
      await this.channel.ended;
      sink.end?.();
    } catch (error) {
      this.#exits[name].reject(error);
      sink.end?.(error);
    }
    this.#exits[name].reject(lost());
    if (reports) await this.#exits.stderr.promise.catch(this.#begun.reject);
  }
}
