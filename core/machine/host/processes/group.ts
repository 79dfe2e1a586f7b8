import { readlinkSync, readSync } from 'node:fs';
import type { Exit, HostSettings } from '../../../support/generated/types.ts';
import join from './join.sh.ts';
import type { Launch } from './launch.ts';
import { checkProgram } from './programs.ts';

/** A shell drops or resets these, or with them would run the command's own code before it has joined. */
const fragile =
  /^(?![A-Za-z_]\w*$)|^(IFS|PS[124]|OPTIND|PPID|SHLVL|_|(OLD)?PWD|SHELLOPTS|BASH\w*|LD_\w+|GCONV_PATH|LOCPATH)$/;

const killedExitCode = 137;

/** The cgroup that holds the limits. The host is outside it, and can only put processes in. */
export class Group {
  readonly #descriptors: NonNullable<HostSettings['group']>;
  /** How many of the kills for memory have been put down to a command. */
  #explained = 0;

  constructor(descriptors: NonNullable<HostSettings['group']>) {
    // A program on the way here may have used the number for something else, and no command would be limited.
    if (!readlinkSync(`/proc/self/fd/${descriptors.members}`).endsWith('/cgroup.procs'))
      throw new Error('The host did not get the descriptor of its commands’ group.');
    this.#descriptors = descriptors;
  }

  /** The launch that joins the group before the first instruction of the command. */
  joining(request: Launch): Launch {
    checkProgram(request);
    const variables = Object.entries(request.env);
    const held = variables.filter(([name]) => fragile.test(name)).map((pair) => pair.join('='));
    // `env` would take a program with "=" in its name for a variable.
    const argv = request.argv[0]?.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh', ...request.argv] : request.argv;
    const restore = ['/usr/bin/env', ...['PWD', 'OLDPWD', 'SHLVL', '_'].flatMap((name) => ['-u', name]), '--', ...held];
    return {
      ...request,
      argv: ['/bin/sh', '-c', join, 'sandbay-limits', ...restore, ...argv],
      env: Object.fromEntries(variables.filter(([name]) => !fragile.test(name))),
      descriptor: this.#descriptors.members,
    };
  }

  /**
   * Call it as a command starts. What it gives tells whether memory is why that failed. The kernel does not say whom
   * it killed, so each kill explains the command that dies of SIGKILL, or else the first that fails after it.
   */
  watchMemory(): (exit: Exit) => boolean {
    const before = this.#kills();
    return ({ exitCode }) => {
      const [kills, explained] = [this.#kills(), Math.max(before, this.#explained)];
      if (exitCode === 0 || kills <= (exitCode === killedExitCode ? before : explained)) return false;
      this.#explained = exitCode === killedExitCode ? Math.min(kills, explained + 1) : kills;
      return true;
    };
  }

  #kills(): number {
    const { memoryEvents } = this.#descriptors;
    if (memoryEvents === undefined) return 0;
    const text = Buffer.alloc(512);
    const length = readSync(memoryEvents, text, 0, text.length, 0);
    return Number(/^oom_kill (\d+)/m.exec(text.toString('utf8', 0, length))?.[1] ?? 0);
  }
}
