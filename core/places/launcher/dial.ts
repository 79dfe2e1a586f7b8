import { spawn } from 'node:child_process';
import { newToken } from '../../machine/shell/channel/records.ts';
import { quote } from '../../machine/shell/quote.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { LauncherOptions } from '../../support/generated/types.ts';
import { awaitCue, complaints } from '../link/cue.ts';
import type { Dial, Keepalive, Remote, RemoteChannel } from '../link/remote.ts';
import { childRun, cutOff, type Run, stdioOf } from './run.ts';

type Argv = readonly [string, ...string[]];

/** Whatever runs a program on the machine. */
interface Command {
  readonly name: string;
  readonly scriptOnStdin?: boolean | undefined;
  /** What to do about one that passes no input on. */
  readonly deafRemedy: string;
  /** The time between keepalives. */
  readonly beatMs?: number | undefined;
  start(argv: Argv): Promise<Run>;
  /**
   * Asked why a run gave no shell. An error that is not `retryable` ends a session's attempts to reconnect. If it has
   * `details.reason`, it is also what the session's calls give.
   */
  explain?(said: string, signal: AbortSignal): Promise<SandboxError | undefined>;
}

/** Well within the idle time of common proxies, which starts at 30 seconds. */
const usualBeatMs = 5000;

/** Each script is one run of the command, so there is no link to lose but those runs. */
class Launcher implements Remote {
  readonly keepalive: Keepalive;
  readonly #command: Command;
  readonly #runs = new Set<Run>();
  readonly #lifetime = new AbortController();
  #held = true;
  /** A run has shown that the command gives a shell with stdin. */
  #proven = false;

  constructor(command: Command) {
    this.#command = command;
    this.keepalive = { beatMs: command.beatMs ?? usualBeatMs, lose: (reason) => this.#lose(reason) };
  }

  get closed(): AbortSignal {
    return this.#lifetime.signal;
  }

  async open(script: string): Promise<RemoteChannel> {
    this.closed.throwIfAborted();
    const { name, deafRemedy, scriptOnStdin } = this.#command;
    if (this.#proven && !scriptOnStdin) return this.#run(['sh', '-c', script]);
    // Nothing more is sent until the script has begun, since a shell may read ahead of one that comes on stdin.
    const cue = newToken();
    const check = `read -r sandbay_word; echo "${cue} \${sandbay_word:-deaf}"; [ -n "$sandbay_word" ] || exit`;
    const channel = await this.#run(scriptOnStdin ? ['sh'] : ['sh', '-c', `${check}\n${script}`]);
    channel.stdio.write(scriptOnStdin ? `echo ${cue} ready; exec sh -c ${quote(script)}\n` : 'ready\n');
    const word = await awaitCue(channel, cue, this.closed).finally(() => this.closed.throwIfAborted());
    this.#proven = word === 'ready';
    if (word === 'ready') return channel;
    const said = await complaints(channel)();
    if (word === 'deaf') {
      throw new SandboxError('InvalidInput', `${name} does not pass stdin on. ${deafRemedy}`);
    }
    const explained = await this.#command.explain?.(said, this.closed).catch(() => undefined);
    if (explained) throw explained;
    const reason = said || 'it ended without a word. It must run its last arguments, and pass stdin on';
    throw new SandboxError('Unavailable', `${name} gave no shell on the machine: ${reason}`);
  }

  hold(held: boolean): void {
    if (held === this.#held) return;
    this.#held = held;
    for (const run of this.#runs) run.hold(held);
  }

  close(): void {
    this.#lifetime.abort(new SandboxError('Closed', 'The launcher was closed.'));
    this.hold(false);
    for (const run of this.#runs) run.stdin.end();
  }

  #lose(reason: SandboxError): void {
    if (this.closed.aborted) return;
    this.#lifetime.abort(reason);
    for (const run of this.#runs) cutOff(run);
  }

  async #run(argv: Argv): Promise<RemoteChannel> {
    const run = await this.#command.start(argv);
    if (this.closed.aborted) cutOff(run);
    this.closed.throwIfAborted();
    this.#runs.add(run);
    void run.over.then(() => this.#runs.delete(run));
    run.hold(this.#held);
    return { stdio: stdioOf(run), stderr: run.stderr, exit: run.exit };
  }
}

export const linkOver = (command: Command): Remote => new Launcher(command);

export const launcherDial =
  ({ argv: [name = '', ...args], scriptOnStdin }: Pick<LauncherOptions, 'argv' | 'scriptOnStdin'>): Dial =>
  async () =>
    linkOver({
      name,
      scriptOnStdin,
      deafRemedy: 'Add `-i`, or its like, to `argv`.',
      // In a session of its own, so that Ctrl-C at the caller's terminal leaves it there to clean up with.
      start: (appended) => childRun(spawn(name, [...args, ...appended], { detached: true }), 'correct `argv`'),
    });
