import { attempt, unlessAborted, unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type {
  BashKillToolInput,
  BashOutputToolInput,
  Exit,
  SandboxProcess,
  SpawnInput,
} from '../../support/generated/types.ts';
import { CappedOutput } from '../../support/streams/capped-output.ts';
import type { Call } from '../call.ts';
import { headAndTail, room } from '../output.ts';

export function ending({ outcome, exitCode, signal, outOfMemory }: Exit): string {
  if (outcome === 'timedOut') return 'Ended at its time limit.';
  const how = outcome === 'signaled' ? `Ended by ${signal}.` : `Exit code ${exitCode}.`;
  return outOfMemory
    ? `${how} A process was killed at the sandbox’s memory limit. Use less memory, as with fewer parallel jobs.`
    : how;
}

/** How many finished jobs can still be read. */
const finishedJobs = 64;

const emptyOutput = (): CappedOutput => new CappedOutput(room.bytes - 100);

class BackgroundJob {
  readonly process: SandboxProcess;
  /** How it ended. It is over once its output has closed too. */
  status: string | undefined;
  readonly #ended: PromiseLike<void>;
  #unread = emptyOutput();

  constructor(started: SandboxProcess) {
    this.process = started;
    this.#ended = attempt(() => Promise.all([this.#collect(started.stdout), this.#collect(started.stderr)]))
      .andThen(() => started.wait())
      .match(ending, (error) => `Lost: ${error.message}`)
      .then((status) => {
        this.status = status;
      });
  }

  /** Waits for its end, but no longer than `waitMs`, and gives the output that is new. */
  async report(waitMs: number, signal: AbortSignal): Promise<string> {
    const patience = AbortSignal.any([signal, AbortSignal.timeout(waitMs)]);
    await unlessAborted(
      attempt(() => this.#ended),
      patience,
    );
    checkAborted(signal);
    const output = headAndTail(this.#unread.bytes().toString());
    this.#unread = emptyOutput();
    return `${output || '[No new output.]'}\n[${this.status ?? 'Still running.'}]`;
  }

  async #collect(stream: ReadableStream<Uint8Array>): Promise<void> {
    // Decoding first keeps a character whole between two reports.
    const decoder = new TextDecoder();
    for await (const chunk of stream) this.#unread.add(Buffer.from(decoder.decode(chunk, { stream: true })));
  }
}

/** The jobs of one toolset. They are not detached, since nobody else knows their numbers: they end with the handle. */
export class BackgroundJobs {
  readonly #jobs = new Map<number, BackgroundJob>();
  #last = 0;

  async start({ sandbox, signal }: Call, input: SpawnInput): Promise<string> {
    // The call's signal may withdraw a request for approval, but must not end the job later.
    const starting = new AbortController();
    const abort = (): void => starting.abort(signal.reason);
    checkAborted(signal);
    signal.addEventListener('abort', abort);
    const started = await unwrap(sandbox.spawn({ ...input, stdin: '', signal: starting.signal })).finally(() =>
      signal.removeEventListener('abort', abort),
    );
    const finished = [...this.#jobs].filter(([, job]) => job.status !== undefined);
    for (const [number] of finished.slice(0, -finishedJobs)) this.#jobs.delete(number);
    this.#last += 1;
    this.#jobs.set(this.#last, new BackgroundJob(started));
    return `Started job ${this.#last}. Read it with bash_output, and end it with bash_kill.`;
  }

  output({ signal }: Call, { job, wait_ms: waitMs = 0 }: BashOutputToolInput): Promise<string> {
    return this.#find(job).report(waitMs, signal);
  }

  async kill({ signal }: Call, { job }: BashKillToolInput): Promise<string> {
    const found = this.#find(job);
    await unwrap(found.process.kill({ signal }));
    return found.report(2000, signal);
  }

  #find(number: number): BackgroundJob {
    const job = this.#jobs.get(number);
    if (job) return job;
    const known = this.#jobs.size > 0 ? `The jobs are ${[...this.#jobs.keys()].join(', ')}` : 'None was started';
    throw new SandboxError('NotFound', `There is no job ${number}. ${known}.`);
  }
}
