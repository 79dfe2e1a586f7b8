import { ignore } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { RawProcess, SpawnInput } from '../../../support/generated/types.ts';
import type { Command } from './command.ts';
import type { DetachedJobs } from './detached.ts';
import { displayOf, Job } from './jobs.ts';
import { freeKey, readKey, takeKey } from './key-file.ts';
import { idForKey, requestDigest, wholeInput } from './keys.ts';

/** Starts at most one process for each key. The key is on disk before its process exists, and is never cleared. */
export class Once {
  readonly #root: string;
  readonly #jobs: DetachedJobs;
  /** By id, the processes whose key is taken and that have no record yet. */
  readonly #starting = new Map<string, Promise<unknown>>();

  constructor(root: string, jobs: DetachedJobs) {
    this.#root = root;
    this.#jobs = jobs;
  }

  /** `begin` throws only if nothing was started. */
  async start(key: string, input: SpawnInput, begin: (id: string) => Promise<Command>): Promise<RawProcess> {
    const { stdoutOffset, stderrOffset } = input;
    const stdin = input.stdin === undefined ? undefined : await wholeInput(input.stdin, input.signal);
    const [id, request] = [idForKey(key), requestDigest(this.#root, input, stdin)];
    const folder = this.#jobs.folderOf(id);
    while (this.#starting.has(id)) await this.#starting.get(id);

    const startedAt = new Date().toISOString();
    if (!this.#jobs.knows(id) && takeKey(folder, { format: 1, request, startedAt })) {
      const launch = async (): Promise<void> => {
        let command: Command;
        try {
          if (stdoutOffset || stderrOffset) {
            const message = `The key ${JSON.stringify(key)} is new to this sandbox, so its offsets must be 0.`;
            throw new SandboxError('InvalidInput', message);
          }
          command = await begin(id);
        } catch (error) {
          freeKey(folder);
          throw error;
        }
        this.#jobs.add(new Job(command, displayOf(input), undefined, key));
        if (stdin?.length) void command.feed(stdin);
        else if (stdin) command.child.stdin?.end();
      };
      const launching = launch().finally(() => this.#starting.delete(id));
      this.#starting.set(id, launching.catch(ignore));
      await launching;
    } else {
      const stored = readKey(folder);
      if (stored && stored.request !== request) {
        const message = `The key ${JSON.stringify(key)} was used with another command, \`cwd\`, \`stdin\` or \`timeoutMs\`. Choose another key.`;
        throw new SandboxError('AlreadyExists', message);
      }
      // Its host may have died between taking the key and making the record.
      this.#jobs.presumeLost({ id, key, pid: 0, command: displayOf(input), startedAt: stored?.startedAt ?? startedAt });
    }
    return this.#jobs.follow({ id, stdoutOffset, stderrOffset });
  }
}
