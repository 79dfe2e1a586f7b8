import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { AttachInput, Exit, ProcessSummary, RawProcess } from '../../../support/generated/types.ts';
import { follow, type Job } from './jobs.ts';
import { Logs } from './logs.ts';

/** The jobs that any caller can find. Once one has ended and fallen silent, only its log remains. */
export class DetachedJobs {
  readonly #logs: Logs;
  /** Those that have a log and may still write to it. */
  readonly #live = new Map<string, Job>();

  constructor(directory: string) {
    this.#logs = new Logs(directory);
  }

  /** Whether a job of this host is detached. */
  has(id: string): boolean {
    return this.#live.has(id) && this.#logs.summaries.has(id);
  }

  /** Whether `follow` finds it. */
  knows(id: string): boolean {
    return this.#logs.summaries.has(id);
  }

  folderOf(id: string): string {
    return this.#logs.folderOf(id);
  }

  presumeLost(summary: ProcessSummary): void {
    this.#logs.presumeLost(summary);
  }

  add(job: Job): void {
    if (!this.#live.has(job.command.id)) this.#log(job);
    for (const output of Object.values(job.outputs)) output.waitForReaders(false);
    this.#logs.save(job.summary);
  }

  /** Its log goes on, since a reader may be that far behind. */
  remove(job: Job): void {
    if (!this.has(job.command.id)) return;
    for (const output of Object.values(job.outputs)) output.waitForReaders(true);
    this.#logs.forget(job.command.id);
  }

  follow({ id, ...offsets }: AttachInput): RawProcess {
    const summary = this.#logs.summaries.get(id);
    if (summary === undefined) {
      throw new SandboxError(
        'NotFound',
        `There is no detached process "${id}". \`listProcesses\` shows those that there are.`,
      );
    }
    const job = this.#live.get(id);
    if (job) return job.follow(offsets);
    const ended = async (): Promise<Exit> => {
      if (summary.exit) return summary.exit;
      const message = `Nobody saw process "${id}" end, as its host died first. If it still runs, \`killProcess\` ends it.`;
      throw new SandboxError('Failed', message, { details: { outcome: 'lost' } });
    };
    const outputs = { stdout: this.#logs.open(id, 'stdout'), stderr: this.#logs.open(id, 'stderr') };
    if (summary.lost) {
      // A power cut can take the end of a log that a caller has already read.
      outputs.stdout.skipTo(offsets.stdoutOffset);
      outputs.stderr.skipTo(offsets.stderrOffset);
    }
    return follow(summary, outputs, ended, offsets);
  }

  list(): ProcessSummary[] {
    const all = [...this.#logs.summaries.values()];
    const tooOld = new Set(all.filter(({ id }) => !this.#live.has(id)).slice(0, -limits.finishedProcesses));
    return all.filter((summary) => !tooOld.has(summary));
  }

  #log(job: Job): void {
    const { command, outputs } = job;
    const { stdout, stderr } = this.#logs.create(command.id);
    this.#live.set(command.id, job);
    outputs.stdout.logTo(stdout);
    outputs.stderr.logTo(stderr);
    // A process with a key cannot be run again, so its result must last.
    const flush = (): void => (job.key === undefined ? undefined : this.#logs.flush(command.id));
    void command.ended.then(() => {
      if (!this.has(command.id)) return;
      // The output first, so that a stored exit never stands beside half of it.
      flush();
      if (!this.#logs.save(job.summary)) {
        // On a full disk, the exit is worth more than the output.
        for (const log of [stdout, stderr]) log.clear();
        this.#logs.save(job.summary);
      }
      flush();
    });
    void command.silence().then(() => {
      flush();
      // Later than all who ask, at its exit, whether it is detached.
      setImmediate(() => this.#live.delete(command.id));
      this.#logs.settle(command.id, stdout.length - stdout.start + stderr.length - stderr.start);
    });
  }
}
