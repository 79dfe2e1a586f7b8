import { readlinkSync } from 'node:fs';
import type { HostSettings } from '../../../support/generated/types.ts';
import join from './join.sh.ts';
import type { Launch } from './launch.ts';
import { checkProgram } from './programs.ts';

/** A shell drops or resets these, or with them would run the command's own code before it has joined. */
const fragile =
  /^(?![A-Za-z_]\w*$)|^(IFS|PS[124]|OPTIND|PPID|SHLVL|_|(OLD)?PWD|SHELLOPTS|BASH\w*|LD_\w+|GCONV_PATH|LOCPATH)$/;

/** The cgroup that holds the limits. The host is outside it, and can only put processes in. */
export class Group {
  readonly #descriptors: NonNullable<HostSettings['group']>;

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
}
