import { Readable, Transform } from 'node:stream';
import type { Exit, TerminalColours } from '../../../support/generated/types.ts';
import type { Command } from '../processes/command.ts';
import { Job } from '../processes/jobs.ts';
import { ReplayBuffer } from '../processes/replay-buffer.ts';
import { answering } from './answering.ts';
import type { Screen } from './screen/program/main.ts';
import type { Size } from './script.ts';
import { type Description, Terminal } from './terminal.ts';

/** A command's output, as the screen has taken it in. Only the emulator's own pace holds it up. */
function through(screen: Screen, { child: { stdout } }: Command): Readable {
  const drawn = new Transform({ transform: (chunk, _encoding, done) => screen.write(chunk, () => done(null, chunk)) });
  stdout.once('close', () => drawn.end());
  // A chunk's memory is used again for the next read.
  stdout.on('data', (chunk: Buffer) => drawn.write(Buffer.from(chunk)) || stdout.pause());
  return drawn.on('drain', () => stdout.resume());
}

/** A terminal that belongs to no caller. It keeps a screen, and is logged as a detached process. */
export class DetachedTerminal extends Terminal {
  override readonly answers = true;
  readonly job: Job;
  readonly #screen: Screen;

  constructor(script: Command, description: Description, timeoutMs: number | undefined, Emulator: typeof Screen) {
    const { id, child } = script;
    const screen = new Emulator(description, answering(script));
    super(script, description, timeoutMs, through(screen, script));
    this.#screen = screen;

    const exitOf = (): Exit | undefined => {
      const { exitCode, timedOut, outOfMemory } = this.summary;
      return exitCode === undefined
        ? undefined
        : { outcome: timedOut ? 'timedOut' : 'exited', exitCode, ...(outOfMemory && { outOfMemory }) };
    };
    const ended = this.ended.then(() => exitOf() ?? script.ended);
    const logged = {
      id,
      child,
      ended,
      get exit() {
        return exitOf();
      },
      silence: () => ended.then(() => {}),
    };
    // The stderr of `script` is not the program's.
    this.job = new Job(logged, description.command, {
      stdout: this.bytes,
      stderr: new ReplayBuffer(Readable.from([])),
    });
    void ended.then(() => screen.end());
  }

  setColours(colours: TerminalColours | undefined): void {
    if (colours) this.#screen.colours = colours;
  }

  greet(text: string): void {
    const lines = text.replaceAll(/(?!\n)\p{Cc}/gu, ' ').replaceAll('\n', '\r\n');
    this.#screen.write(Buffer.from(`\x1b[2m${lines}\x1b[0m\r\n`), () => {});
  }

  override async resize(size: Size): Promise<void> {
    await this.#screen.resize(size);
    await super.resize(size);
  }

  async attach(size: Size): Promise<ReadableStream<Uint8Array>> {
    // A program that has just ended still has a screen to show.
    await this.resize(size).catch(() => {});
    return this.#screen.view();
  }
}
