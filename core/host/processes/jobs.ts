import { limits } from '../../../spec/limits.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import type { AttachInput, ProcessSummary, RawProcess } from '../../generated/types.ts';
import type { Command } from './command.ts';
import { ReplayBuffer } from './replay-buffer.ts';

/** A spawned command: one whose output is streamed. */
export class Job {
  readonly command: Command;
  /** When it ended, for as long as no caller has been told. */
  uncollectedSince: number | undefined;
  readonly #display: string;
  readonly #startedAt = new Date().toISOString();
  readonly #stdout: ReplayBuffer;
  readonly #stderr: ReplayBuffer;

  constructor(command: Command, display: string) {
    this.command = command;
    this.#display = display.slice(0, 4096);
    this.#stdout = new ReplayBuffer(command.child.stdout);
    this.#stderr = new ReplayBuffer(command.child.stderr);
    void command.ended.then(() => {
      this.uncollectedSince = Date.now();
    });
  }

  get summary(): ProcessSummary {
    const { id, child, exit } = this.command;
    return { id, pid: child.pid, command: this.#display, startedAt: this.#startedAt, exit };
  }

  follow({ stdoutOffset = 0, stderrOffset = 0 }: Omit<AttachInput, 'id'> = {}): RawProcess {
    checkOffset('stdoutOffset', stdoutOffset, this.#stdout);
    checkOffset('stderrOffset', stderrOffset, this.#stderr);
    const stdout = this.#stdout.readFrom(stdoutOffset);
    const stderr = this.#stderr.readFrom(stderrOffset);
    const exit = new ReadableStream<Uint8Array>({
      start: async (controller) => {
        const ended = await this.command.ended;
        if (this.command.brokenInput) throw this.command.brokenInput;
        // This throws once the caller has gone, which leaves the exit uncollected.
        controller.enqueue(Buffer.from(JSON.stringify(ended)));
        controller.close();
        this.uncollectedSince = undefined;
      },
    });
    const { id, pid } = this.summary;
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
}

function checkOffset(field: string, offset: number, output: ReplayBuffer): void {
  if (offset <= output.length) return;
  throw new SandboxError(
    'InvalidInput',
    `\`${field}\` must be at most ${output.length}, the bytes written so far, but got ${offset}.`,
  );
}

/** The jobs that any caller can find. */
export class DetachedJobs {
  readonly #jobs = new Map<string, Job>();

  has(id: string): boolean {
    return this.#jobs.has(id);
  }

  remove(id: string): void {
    this.#jobs.delete(id);
  }

  add(job: Job): void {
    this.#jobs.set(job.command.id, job);
    void job.command.ended.then(() => {
      const finished = [...this.#jobs.values()].filter(
        ({ command }) => command.exit !== undefined && command !== job.command,
      );
      for (const { command } of finished.slice(0, 1 - limits.finishedProcesses)) this.#jobs.delete(command.id);
    });
  }

  get(id: string): Job {
    const job = this.#jobs.get(id);
    if (job !== undefined) return job;
    throw new SandboxError(
      'NotFound',
      `There is no detached process "${id}". \`listProcesses\` shows those that there are.`,
    );
  }

  list(): ProcessSummary[] {
    return [...this.#jobs.values()].map((job) => job.summary);
  }

  /** Whether exiting now would lose a result that a caller may still come for. */
  get holdResults(): boolean {
    const oldest = Date.now() - limits.uncollectedExitMs;
    return [...this.#jobs.values()].some(({ uncollectedSince = 0 }) => uncollectedSince > oldest);
  }
}
