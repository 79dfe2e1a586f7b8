import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { AttachInput, Exit, ProcessSummary, RawProcess, SpawnInput } from '../../../support/generated/types.ts';
import type { Command } from './command.ts';
import type { Output, OutputName } from './output-log.ts';
import { ReplayBuffer } from './replay-buffer.ts';

const longestDisplay = 4096;

export type Offsets = Omit<AttachInput, 'id'>;

function readOutput(
  outputs: Record<OutputName, Output>,
  offsets: Offsets,
): Record<OutputName, ReturnType<Output['readFrom']>> {
  const { stdoutOffset = 0, stderrOffset = 0 } = offsets;
  checkOffset('stdoutOffset', stdoutOffset, outputs.stdout);
  checkOffset('stderrOffset', stderrOffset, outputs.stderr);
  return { stdout: outputs.stdout.readFrom(stdoutOffset), stderr: outputs.stderr.readFrom(stderrOffset) };
}

function checkOffset(field: string, offset: number, output: Output): void {
  if (offset <= output.length) return;
  throw new SandboxError(
    'InvalidInput',
    `\`${field}\` must be at most ${output.length}, the bytes written so far, but got ${offset}.`,
  );
}

/** A process as a caller gets it, whether it runs or is only stored. */
export function follow(
  { id, pid }: ProcessSummary,
  outputs: Record<OutputName, Output>,
  ended: () => Promise<Exit>,
  offsets: Offsets,
): RawProcess {
  const { stdout, stderr } = readOutput(outputs, offsets);
  const exit = new ReadableStream<Uint8Array>({
    start: async (controller) => {
      controller.enqueue(Buffer.from(JSON.stringify(await ended())));
      controller.close();
    },
  });
  return {
    id,
    pid,
    exit,
    stdout: stdout.stream,
    stderr: stderr.stream,
    stdoutOffset: stdout.offset,
    stderrOffset: stderr.offset,
  };
}

export const displayOf = ({ label, command, argv }: SpawnInput): string =>
  (label ?? command ?? argv?.join(' ') ?? '').slice(0, longestDisplay);

/** What a job needs of its command. */
type Running = Pick<Command, 'id' | 'child' | 'ended' | 'exit' | 'silence'> & Partial<Pick<Command, 'brokenInput'>>;

/** A spawned command: one whose output is streamed. */
export class Job {
  readonly command: Running;
  readonly outputs: Record<OutputName, ReplayBuffer>;
  readonly key: string | undefined;
  readonly #display: string;
  readonly #terminal: true | undefined;
  readonly #startedAt = new Date().toISOString();

  /** A terminal brings its own outputs. */
  constructor(command: Running, display: string, terminal?: Job['outputs'], key?: string) {
    this.key = key;
    this.command = command;
    this.#display = display.slice(0, longestDisplay);
    this.#terminal = terminal && true;
    this.outputs = terminal ?? {
      stdout: new ReplayBuffer(command.child.stdout),
      stderr: new ReplayBuffer(command.child.stderr),
    };
  }

  get summary(): ProcessSummary {
    const { id, child, exit } = this.command;
    return {
      id,
      key: this.key,
      pid: child.pid,
      command: this.#display,
      startedAt: this.#startedAt,
      exit,
      terminal: this.#terminal,
    };
  }

  follow(offsets: Offsets = {}): RawProcess {
    const ended = async (): Promise<Exit> => {
      const exit = await this.command.ended;
      if (this.command.brokenInput) throw this.command.brokenInput;
      return exit;
    };
    return follow(this.summary, this.outputs, ended, offsets);
  }
}
