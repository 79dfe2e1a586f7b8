import { text } from 'node:stream/consumers';
import { anySignal } from '../../../support/async/signals.ts';
import { errnoOf, toSandboxError } from '../../../support/errors/convert.ts';
import { abortedError } from '../../../support/errors/sandbox-error.ts';
import type { Content } from '../../../support/generated/types.ts';
import { quote } from '../quote.ts';
import type { Shell } from '../shell.ts';
import { Channel } from './channel.ts';
import { failure, lost } from './failure.ts';
import { newToken, printRecord } from './records.ts';
import { type Lane, Slots } from './slots.ts';

export interface Tool {
  /** Completes "Cannot …". */
  readonly action: string;
  /** Fixed text, run under `set -e`. All else goes in `args`. */
  readonly script: string;
  readonly args?: readonly (string | number)[];
  readonly stdin?: Content | undefined;
  readonly signal?: AbortSignal | undefined;
  /** A `kill` also runs once the connection is closed. */
  readonly lane?: Lane;
}

type Output = AsyncGenerator<Buffer | string[]>;

/** A job that the account's shell started may hold the stream open, so what follows the end is read aside. */
async function* untilExit(output: Output): Output {
  for (let next = await output.next(); !next.done; next = await output.next()) {
    yield next.value;
    if (Array.isArray(next.value) && next.value[0] === 'exit') return void discard(output).catch(() => {});
  }
}

async function discard(output: Output): Promise<void> {
  while (!(await output.next()).done);
}

async function lastWords(output: Output): Promise<string> {
  let words = '';
  for await (const item of output) {
    if (!Array.isArray(item)) words = (words + item).slice(-8192);
    else if (item[0] === 'begin') words = '';
  }
  return words;
}

/** Starts the scripts of one connection. */
export class Runner {
  readonly shell: Shell;
  readonly closed: AbortSignal;
  readonly #slots: Slots;

  constructor(shell: Shell, closed: AbortSignal) {
    this.shell = shell;
    this.closed = closed;
    this.#slots = new Slots(shell.maxProcesses);
  }

  async open(script: string, lane: Lane, signal?: AbortSignal): Promise<Channel> {
    const free = await this.#slots.take(lane, this.#stopper(lane, signal));
    try {
      const process = await this.shell.start(script);
      process.exit.then(free, free);
      return new Channel(process);
    } catch (cause) {
      free();
      throw errnoOf(cause) === 'E2BIG' ? toSandboxError(cause, 'start the shell') : lost(cause);
    }
  }

  /** Gives a script's output, and then throws if it failed. */
  async *stream({ action, script, args = [], stdin, signal, lane = 'tool' }: Tool): AsyncGenerator<Buffer> {
    const token = newToken();
    const begin = printRecord(token, 'begin');
    const whole = `${begin}; ${begin} >&2; export LC_ALL=C; set -- ${quote(...args)}
(set -e\n${script}\n)${stdin === undefined ? ' </dev/null' : ''}; ${printRecord(token, 'exit $?')}; ${printRecord(token, 'exit')} >&2`;
    const channel = await this.open(whole, lane, signal);
    const stopper = this.#stopper(lane, signal);
    const stop = (): void => channel.drop(signal?.aborted ? abortedError(signal) : this.closed.reason);
    stopper.addEventListener('abort', stop);
    if (stopper.aborted) stop();
    const complaint = lastWords(untilExit(channel.output('stderr', token, 2))).catch(() => '');
    const fed = channel.write(stdin ?? '').finally(() => channel.endInput());
    fed.catch(() => {});
    let [begun, status] = [false, ''];
    try {
      for await (const item of untilExit(channel.output('stdout', token, 2))) {
        if (Array.isArray(item)) [begun, status] = [true, item[1] ?? ''];
        else if (begun) yield item;
      }
      if (status === '') throw await channel.ended.then(async () => lost((await complaint).trim() || undefined));
      channel.endInput();
      await fed;
      if (status !== '0') throw failure(action, await complaint);
    } finally {
      stopper.removeEventListener('abort', stop);
      if (status === '') channel.drop();
    }
  }

  run(tool: Tool): Promise<string> {
    return text(this.stream(tool));
  }

  #stopper(lane: Lane, signal: AbortSignal | undefined): AbortSignal {
    return anySignal(lane === 'kill' ? undefined : this.closed, signal);
  }
}
