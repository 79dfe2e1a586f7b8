import { execa, type Options, type Result, type ResultPromise } from 'execa';
import type { ErrorCode } from '../../../spec/errors.ts';
import { callerVariables } from '../../support/caller/variables.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CoderOptions } from '../../support/generated/types.ts';
import { type Ending, externalLogin, failureOf } from './failures.ts';

/** These would change what `create` builds, behind the back of the options, or how errors are worded. */
const ambientChoices = /^CODER_(PRESET_NAME|(RICH|EPHEMERAL)_PARAMETER.*|BUILD_OPTIONS?|CREATE_NO_WAIT|VERBOSE)$/;

const queryTimeoutMs = 60_000;
export const buildTimeoutMs = 30 * 60_000;

/** `create` prints this after its plan, and only then asks for the workspace. */
const planned = /Workspace Preview/i;

type Fixed = { stdin: 'ignore'; reject: false };

const commandOf = (args: readonly string[]): string => args.filter((arg) => !arg.startsWith('-')).join(' ');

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

  async query(args: readonly string[], signal?: AbortSignal): Promise<string> {
    checkAborted(signal);
    const result = await this.#start(args, { timeout: queryTimeoutMs, ...(signal && { cancelSignal: signal }) });
    checkAborted(signal);
    this.#check(args, result, queryTimeoutMs);
    return result.stdout;
  }

  /**
   * `signal` ends only the plan of a `create`. A build would go on without the program, and only its answer tells
   * whose workspace that is. So the program is also out of the reach of Ctrl-C.
   */
  async build(args: readonly string[], signal?: AbortSignal): Promise<void> {
    checkAborted(signal);
    const child = this.#start([...args, '--yes'], { timeout: buildTimeoutMs, detached: process.platform !== 'win32' });
    let [recent, isPlanned] = ['', false];
    let login: SandboxError | undefined;
    child.stdout.on('data', (chunk: Buffer) => {
      recent = recent.slice(-4096) + chunk;
      isPlanned ||= planned.test(recent);
      login ??= isPlanned ? undefined : externalLogin(commandOf(args), recent);
      if (login) child.kill();
    });
    // The wait spans a turn of the event loop, in which all that the program has printed is read.
    const abandon = (): unknown => setTimeout(() => setImmediate(() => isPlanned || child.kill()));
    signal?.addEventListener('abort', abandon);
    const result = await child.finally(() => signal?.removeEventListener('abort', abandon));
    if (login) throw login;
    if (result.isTerminated) checkAborted(signal);
    this.#check(args, result, buildTimeoutMs);
  }

  failure(command: string, ending: Ending, fallback: ErrorCode = 'Failed'): SandboxError {
    if (ending.code !== undefined && ending.exitCode === undefined) {
      const message = `Cannot run ${this.binary}: ${ending.code}. Install Coder’s CLI, or give its path as \`coderBinary\`.`;
      return new SandboxError('Unavailable', message, { retryable: false });
    }
    const token = this.env.CODER_SESSION_TOKEN?.trim();
    const stderr = token ? ending.stderr.replaceAll(token, '[token]') : ending.stderr;
    return failureOf(command, { ...ending, stderr }, fallback);
  }

  /** With stdin closed, a question that `--yes` does not answer fails instead of waiting. */
  #start(args: readonly string[], more: Pick<Options, 'timeout' | 'cancelSignal' | 'detached'>): ResultPromise<Fixed> {
    return execa(this.binary, args, { ...more, env: this.env, extendEnv: false, stdin: 'ignore', reject: false });
  }

  #check(args: readonly string[], result: Result<Fixed>, timeoutMs: number): void {
    const command = commandOf(args);
    if (result.timedOut) throw new SandboxError('Unavailable', `\`coder ${command}\` took over ${timeoutMs} ms.`);
    if (result.failed) throw this.failure(command, { ...result, stderr: result.stderr ?? '' });
  }
}

/** With nothing to list, Coder may print nothing, or a sentence, in place of `[]`. */
export function parseRows<Row>(output: string): Row[] {
  const start = output.search(/^\[/m);
  return start < 0 ? [] : JSON.parse(output.slice(start));
}
