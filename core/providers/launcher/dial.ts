import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import { Duplex, PassThrough } from 'node:stream';
import { errnoOf, messageOf } from '../../errors/convert.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import type { LauncherOptions } from '../../generated/types.ts';
import { newToken } from '../../shell/channel/records.ts';
import { quote } from '../../shell/quote.ts';
import { awaitCue, complaints } from '../remote/cue.ts';
import type { Dial, Remote, RemoteChannel } from '../remote/remote.ts';

type Command = Pick<LauncherOptions, 'argv' | 'scriptOnStdin'>;

/** How long a command that was let go of has to pass its last input on. */
const farewellMs = 2000;

/** Unlike `Duplex.from`, this outlives a child that stops reading, so that its last output still arrives. */
function stdioOf(child: Child): Duplex {
  const { stdin, stdout } = child;
  const stdio = new Duplex({
    read: () => stdout.resume(),
    writev: (chunks, done) => {
      stdin.cork();
      for (const [index, { chunk }] of chunks.entries())
        stdin.write(chunk, index === chunks.length - 1 ? () => done() : undefined);
      stdin.uncork();
    },
    final: (done) => void stdin.end(() => done()),
    destroy: (error, done) => {
      stdin.end();
      stdout.resume();
      setTimeout(() => child.kill('SIGKILL'), farewellMs).unref();
      done(error);
    },
  });
  stdin.on('error', () => {});
  stdout.on('error', () => stdio.destroy()).on('end', () => stdio.push(null));
  stdout.on('data', (chunk) => stdio.destroyed || stdio.push(chunk) || stdout.pause());
  return stdio;
}

/** Each script is one run of the command, so there is no link to lose but those runs. */
class Launcher implements Remote {
  readonly #command: Command;
  readonly #children = new Set<Child>();
  readonly #lifetime = new AbortController();
  #held = true;
  /** A run has shown that the command gives a shell with stdin. */
  #proven = false;

  constructor(command: Command) {
    this.#command = command;
  }

  get closed(): AbortSignal {
    return this.#lifetime.signal;
  }

  async open(script: string): Promise<RemoteChannel> {
    this.closed.throwIfAborted();
    const { argv, scriptOnStdin } = this.#command;
    if (this.#proven && !scriptOnStdin) return this.#run(['sh', '-c', script]);
    // Nothing more is sent until the script has begun, since a shell may read ahead of one that comes on stdin.
    const cue = newToken();
    const check = `read -r sandbay_word; echo "${cue} \${sandbay_word:-deaf}"; [ -n "$sandbay_word" ] || exit`;
    const channel = await this.#run(scriptOnStdin ? ['sh'] : ['sh', '-c', `${check}\n${script}`]);
    channel.stdio.write(scriptOnStdin ? `echo ${cue} ready; exec sh -c ${quote(script)}\n` : 'ready\n');
    const word = await awaitCue(channel, cue, this.closed);
    this.#proven = word === 'ready';
    if (word === 'ready') return channel;
    const said = await complaints(channel)();
    if (word === 'deaf') {
      throw new SandboxError(
        'InvalidInput',
        `${argv[0]} does not pass stdin on. Add \`-i\`, or its like, to \`argv\`.`,
      );
    }
    const reason = said || 'it ended without a word. It must run its last arguments, and pass stdin on';
    throw new SandboxError('Unavailable', `${argv[0]} gave no shell on the machine: ${reason}`);
  }

  hold(held: boolean): void {
    if (held === this.#held) return;
    this.#held = held;
    for (const child of this.#children) this.#applyHold(child);
  }

  close(): void {
    this.#lifetime.abort(new SandboxError('Closed', 'The launcher was closed.'));
    this.hold(false);
    for (const child of this.#children) child.stdin.end();
  }

  async #run(appended: string[]): Promise<RemoteChannel> {
    const [program = '', ...args] = this.#command.argv;
    // In a session of its own, so that Ctrl-C at the caller's terminal leaves it there to clean up with.
    const child = spawn(program, [...args, ...appended], { detached: true });
    await once(child, 'spawn').catch((cause) => {
      const missing = errnoOf(cause) === 'ENOENT';
      const reason = missing ? 'there is no such program. Install it, or correct `argv`' : messageOf(cause);
      throw new SandboxError(missing ? 'NotFound' : 'Failed', `Cannot run ${program}: ${reason}.`, { cause });
    });
    this.#children.add(child.once('close', () => this.#children.delete(child)));
    this.#applyHold(child);
    // Node throws away what is unread of a child's output when it exits, unless that is piped.
    const stderr = child.stderr.pipe(new PassThrough());
    const exit = once(child, 'exit').then(
      ([code, signal]) =>
        code ?? Promise.reject(new SandboxError('ConnectionLost', `${program} was ended by ${signal}.`)),
    );
    exit.catch(() => {});
    return { stdio: stdioOf(child), stderr, exit };
  }

  #applyHold(child: Child): void {
    const sockets = child.stdio.filter((stream) => stream instanceof Socket).filter(({ destroyed }) => !destroyed);
    for (const handle of [child, ...sockets]) {
      if (this.#held) handle.ref();
      else handle.unref();
    }
  }
}

export const launcherDial =
  (command: Command): Dial =>
  async () =>
    new Launcher(command);
