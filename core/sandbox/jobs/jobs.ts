import { StringDecoder } from 'node:string_decoder';
import { errAsync, okAsync, ResultAsync } from 'neverthrow';
import type { ErrorCode } from '../../../spec/errors.ts';
import { limits } from '../../../spec/limits.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { ExecResult, Sandbox } from '../../support/generated/types.ts';
import { CappedOutput } from '../../support/streams/capped-output.ts';
import { OutputTail } from '../../support/streams/output-tail.ts';
import { Job, type JobInput, type Listener } from './job.ts';

export type Finished = Pick<ExecResult, 'exitCode' | 'stdout' | 'stderr'>;

export interface BackgroundJob {
  /** What `killProcess` takes, or `undefined` if it did not start. */
  readonly id: Promise<string | undefined>;
  /** 1 if it did not start or was lost, with the reason in its output. A released job never gives one. */
  readonly exitCode: Promise<number>;
  /** The newest of both outputs, in the order of arrival. */
  output(): string;
  kill(): Fallible<void>;
}

/** What a shell would report as the command's own failure. */
const notStarted: ErrorCode[] = ['NotFound', 'NotDirectory', 'PermissionDenied', 'Aborted', 'Declined'];

/** The commands of one agent, which can be ended or handed over together. */
export class Jobs {
  readonly #sandbox: Sandbox;
  readonly #running = new Set<Job>();

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Waits for a command. An abort ends it, and gives what it wrote until then. */
  run(input: JobInput, onStart?: (id: string) => void): Fallible<Finished> {
    const outputs = {
      stdout: new CappedOutput(limits.defaultOutputBytes),
      stderr: new CappedOutput(limits.defaultOutputBytes),
    };
    const job = this.#start(input, (chunk, from) => outputs[from].add(Buffer.from(chunk)));
    const text = (from: keyof typeof outputs): string => outputs[from].bytes().toString();
    return job.started
      .andThen(({ id }) => attempt(() => onStart?.(id)).orElse((error) => job.kill().andThen(() => errAsync(error))))
      .andThen(() => job.ended)
      .map((exitCode) => ({ exitCode, stdout: text('stdout'), stderr: text('stderr') }))
      .orElse((error) => {
        if (job.released) return errAsync(new SandboxError('Closed', 'The command was handed over, and runs on.'));
        if (!notStarted.includes(error.code)) return errAsync(error);
        return okAsync({ exitCode: 1, stdout: '', stderr: `${error.message}\n` });
      });
  }

  background(input: JobInput, onOutput?: (text: string) => void): BackgroundJob {
    const tail = new OutputTail(limits.replayBytes);
    const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
    const add = (text: string): void => {
      tail.add(text);
      // A listener that throws must not cost the job its output.
      if (text !== '') void attempt(() => onOutput?.(text));
    };
    const job = this.#start(input, (chunk, from) => add(decoders[from].write(chunk)));
    const exitCode = new Promise<number>((resolve) => {
      void job.ended.then((ended) => {
        if (job.released) return;
        add(decoders.stdout.end() + decoders.stderr.end() + (ended.isErr() ? `${ended.error.message}\n` : ''));
        resolve(ended.unwrapOr(1));
      });
    });
    const id = job.started.map((started): string | undefined => started.id).unwrapOr(undefined);
    return { id, exitCode, output: () => tail.text(), kill: () => job.kill() };
  }

  killAll(): Fallible<void> {
    return ResultAsync.combine([...this.#running].map((job) => job.kill())).map(() => undefined);
  }

  /** Leaves them to another caller. Returns once each has started, so that closing the handle loses none. */
  releaseAll(): Fallible<void> {
    const jobs = [...this.#running];
    for (const job of jobs) job.release();
    return attempt(async () => void (await Promise.all(jobs.map((job) => job.ended))));
  }

  #start(input: JobInput, listener: Listener): Job {
    const job = new Job(this.#sandbox, input, listener);
    this.#running.add(job);
    void job.ended.then(() => this.#running.delete(job));
    return job;
  }
}
