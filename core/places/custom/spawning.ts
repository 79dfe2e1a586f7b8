import { ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { lost } from '../../machine/shell/channel/failure.ts';
import type { Shell } from '../../machine/shell/shell.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CustomMachine, CustomProcess } from '../../support/generated/types.ts';
import { linkOver } from '../launcher/dial.ts';
import { childRun, type Run, stdioOf } from '../launcher/run.ts';
import type { Dial } from '../link/remote.ts';
import { asProcess } from '../link/scripts.ts';
import { theirs } from './theirs.ts';

const isPiped = (child: ChildProcess): child is ChildProcessWithoutNullStreams =>
  Boolean(child.stdin && child.stdout && child.stderr);

const isProcess = (value: Partial<CustomProcess> | undefined): boolean =>
  typeof value?.wait === 'function' &&
  [value.stdout, value.stderr].every((stream) => typeof stream?.[Symbol.asyncIterator] === 'function') &&
  (value.stdin === undefined || value.stdin instanceof WritableStream);

function streamsRun(process: CustomProcess): Run {
  const exit = (async () => process.wait())().catch((cause) => Promise.reject(lost(cause)));
  let running = true;
  const over = Promise.allSettled([exit]).then(() => {
    running = false;
  });
  return {
    stdin: Writable.fromWeb(process.stdin ?? new WritableStream()),
    stdout: Readable.from(process.stdout, { objectMode: false }),
    stderr: Readable.from(process.stderr, { objectMode: false }).on('error', () => {}),
    exit,
    over,
    kill: () => running && (async () => process.kill?.())().catch(() => {}),
    hold: () => {},
  };
}

/** A machine's `spawn`, in the two forms that the core drives. */
export class Spawner {
  /** Whether the last process had input. */
  hasStdin = false;
  readonly #name: string;
  readonly #machine: CustomMachine;

  constructor(name: string, machine: CustomMachine) {
    this.#name = name;
    this.#machine = machine;
  }

  /** It uses no input. */
  get shell(): Shell {
    const writeFile = this.#machine.writeFile?.bind(this.#machine);
    return {
      ...this.#natives(),
      ...(writeFile && {
        write: (path, content) => theirs(`write ${path}`, async () => void (await writeFile({ path, content }))),
      }),
      start: async (script) => {
        const run = await this.#start(['sh', '-c', script]);
        const { stdin, ...process } = asProcess({ ...run, stdio: stdioOf(run) });
        stdin?.close().catch(() => {});
        return process;
      },
    };
  }

  readonly dial: Dial = async () => {
    const deafRemedy = 'Mend its `spawn`: `docker exec`, for one, needs `-i`.';
    return Object.assign(
      linkOver({ name: this.#name, deafRemedy, start: (argv) => this.#start(argv) }),
      this.#natives(),
    );
  };

  #natives(): Pick<Shell, 'read' | 'connect'> {
    const readFile = this.#machine.readFile?.bind(this.#machine);
    const connect = this.#machine.connect?.bind(this.#machine);
    return {
      ...(readFile && { read: async (path) => (await theirs(`read ${path}`, () => readFile({ path }))) ?? null }),
      ...(connect && { connect: async (port) => connect({ port }) }),
    };
  }

  async #start(argv: readonly [string, ...string[]]): Promise<Run> {
    const process = await theirs(`start a process on the ${this.#name} machine`, () => this.#machine.spawn({ argv }));
    this.hasStdin = Boolean(process?.stdin);
    if (process instanceof ChildProcess) {
      if (isPiped(process)) return childRun(process, 'correct `spawn`');
      process.on('error', () => {}).kill();
    } else if (isProcess(process)) return streamsRun(process);
    const forms = 'a child process with three pipes, or `{ stdin, stdout, stderr, wait }`';
    throw new SandboxError('InvalidInput', `The \`spawn\` of the ${this.#name} provider must give ${forms}.`);
  }
}
