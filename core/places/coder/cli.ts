import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import type { ErrorCode } from '../../../spec/errors.ts';
import { callerVariables } from '../../support/caller/variables.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CoderOptions } from '../../support/generated/types.ts';

/** These would change what `create` builds, behind the back of the options. */
const ambientChoices = /^CODER_(PRESET_NAME|(RICH|EPHEMERAL)_PARAMETER.*)$/;

const signIn = 'Run `coder login`, or give `url` and `token`.';

const failures: readonly (readonly [RegExp, ErrorCode, string])[] = [
  [/not logged in|signed out|session has expired|status code 401|coder login/i, 'Authentication', signIn],
  [/workspace (".*" )?already exists/i, 'AlreadyExists', ''],
  [/no template found/i, 'NotFound', 'See `coder templates list`.'],
  [/status code 403/i, 'PermissionDenied', ''],
  [/must be started/i, 'Unavailable', 'Start it, or set `ensureStarted`.'],
  [/build is already active|dial tcp|status code 50[234]/i, 'Unavailable', ''],
];

const queryTimeoutMs = 60_000;
export const buildTimeoutMs = 30 * 60_000;

/** How a run of the program ended. */
export interface Ending {
  readonly code?: string | undefined;
  readonly exitCode?: number | undefined;
  readonly stderr: string;
}

/** Runs Coder's own program. The token travels in its environment only. */
export class Cli {
  readonly binary: string;
  readonly env: NodeJS.ProcessEnv;

  constructor({ coderBinary = 'coder', url, token, env }: CoderOptions) {
    this.binary = coderBinary;
    this.env = {
      ...callerVariables((name) => !ambientChoices.test(name)),
      ...env,
      ...(url !== undefined && { CODER_URL: url }),
      ...(token !== undefined && { CODER_SESSION_TOKEN: token }),
    };
  }

  query(args: readonly string[], signal?: AbortSignal): Promise<string> {
    return this.#run(args, queryTimeoutMs, signal);
  }

  /** Takes no signal: a build goes on without the program, and only its answer tells whose workspace that is. */
  async build(args: readonly string[]): Promise<void> {
    await this.#run([...args, '--yes'], buildTimeoutMs, undefined);
  }

  /** Has no `cause`, since execa's errors hold all of the output. */
  failure(command: string, { code, exitCode, stderr }: Ending, fallback: ErrorCode = 'Failed'): SandboxError {
    if (code !== undefined && exitCode === undefined) {
      const remedy = 'Install Coder’s CLI, or give its path as `coderBinary`.';
      return new SandboxError('Unavailable', `Cannot run ${this.binary}: ${code}. ${remedy}`, { retryable: false });
    }
    const token = this.env.CODER_SESSION_TOKEN?.trim();
    const plain = stripVTControlCharacters(stderr).trim();
    const tail = (token ? plain.replaceAll(token, '[token]') : plain).slice(-2000);
    const reason = tail.split(/^error: /m).at(-1) || `it ended with ${exitCode ?? 'a signal'}`;
    const [, errorCode = fallback, remedy = ''] = failures.find(([pattern]) => pattern.test(reason)) ?? [];
    const message = `\`coder ${command}\` failed: ${reason.replace(/\.$/, '')}. ${remedy}`.trimEnd();
    return new SandboxError(errorCode, message, { details: { exitCode, stderr: tail } });
  }

  async #run(args: readonly string[], timeout: number, signal: AbortSignal | undefined): Promise<string> {
    checkAborted(signal);
    // With stdin closed, a question that `--yes` does not answer fails instead of waiting.
    const result = await execa(this.binary, args, {
      env: this.env,
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
      timeout,
      ...(signal && { cancelSignal: signal }),
    });
    checkAborted(signal);
    const command = args.filter((arg) => !arg.startsWith('-')).join(' ');
    if (result.timedOut) throw new SandboxError('Unavailable', `\`coder ${command}\` took over ${timeout} ms.`);
    if (result.failed) throw this.failure(command, { ...result, stderr: result.stderr ?? '' });
    return result.stdout;
  }
}

/** With nothing to list, Coder may print nothing, or a sentence, in place of `[]`. */
export function parseRows<Row>(output: string): Row[] {
  const start = output.search(/^\[/m);
  return start < 0 ? [] : JSON.parse(output.slice(start));
}
