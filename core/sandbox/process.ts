import { err, errAsync, okAsync } from 'neverthrow';
import { cannotDetach, type Gate } from '../approvals/gate.ts';
import { decodeJson } from '../machine/host/wire/frames.ts';
import { presumedTimeout } from '../machine/punctual.ts';
import { inOvertime } from '../support/async/overtime.ts';
import { unanswered } from '../support/errors/endings.ts';
import { attempt, type Fallible, unlessAborted } from '../support/errors/result.ts';
import { abortedError, SandboxError } from '../support/errors/sandbox-error.ts';
import * as checks from '../support/generated/checks.ts';
import { guardSandboxProcess } from '../support/generated/guards.ts';
import type {
  Content,
  Exit,
  ProcessKillInput,
  RawProcess,
  SandboxProcess,
  SpawnInput,
} from '../support/generated/types.ts';
import type { Connection } from '../support/seam/driver.ts';
import { mapStream } from '../support/streams/map.ts';
import type { Guard } from '../support/validation/guard.ts';
import type { OnEnd } from './events/commands.ts';

interface ProcessOptions {
  readonly gate: Gate;
  readonly detached?: boolean | undefined;
  readonly timeoutMs?: number | undefined;
  /** It runs outside the jail. */
  readonly unconfined?: boolean;
  /** Hears how it ended, also if nobody waits for that. */
  readonly onEnd?: OnEnd | undefined;
  /** It may be other callers' too, so `signal` leaves it alone. */
  readonly key?: string | undefined;
  /** Kills it, at any time in its life. */
  readonly signal?: AbortSignal | undefined;
}

/** The error for an option of `spawn` that lacks the one that it needs. */
export function misplacedOption(input: SpawnInput): Fallible<never> | undefined {
  const refuse = (field: string, needed: string): Fallible<never> =>
    errAsync(new SandboxError('InvalidInput', `\`${field}\` needs \`${needed}\`.`, { details: { field } }));
  if (input.key !== undefined) return input.detached ? undefined : refuse('key', 'detached: true');
  const offset = (['stdoutOffset', 'stderrOffset'] as const).find((field) => input[field] !== undefined);
  return offset && refuse(offset, 'key');
}

async function readExit(stream: ReadableStream<Uint8Array>): Promise<Exit> {
  const { value } = await stream.getReader().read();
  if (value === undefined) throw new SandboxError('ConnectionLost', 'The sandbox never said how the process ended.');
  return decodeJson(checks.exit, value);
}

export function processHandle(
  { machine }: Connection,
  guard: Guard,
  raw: RawProcess,
  options: ProcessOptions,
): SandboxProcess {
  const { id } = raw;
  const lifeSignal = options.key === undefined ? options.signal : undefined;
  let { detached } = options;
  let exit: Fallible<Exit> | undefined;
  let aborting: Fallible<void> | undefined;
  let lastWrite: PromiseLike<unknown> = Promise.resolve();

  /** Fires when the sandbox has not answered in time, which ends all waiting for the process. */
  const silence = new AbortController();
  let pastLimit = false;
  const giveUp = (error: SandboxError): void => {
    if (error.code === 'Unavailable') silence.abort(error);
  };
  const soon = <T>(pending: Fallible<T>): Fallible<T> => inOvertime(pending, () => err(unanswered())).orTee(giveUp);
  const output = (stream: RawProcess['stdout']): RawProcess['stdout'] =>
    mapStream(stream, (chunk) => chunk, silence.signal, unanswered);

  const reachLimit = (): void => {
    pastLimit = true;
    void soon(waitForExit());
  };
  const limit = options.timeoutMs === undefined ? undefined : setTimeout(reachLimit, options.timeoutMs).unref();

  // A sandbox that was stopped has ended its processes already.
  const kill = (input: ProcessKillInput = {}): Fallible<void> =>
    machine
      .killProcess({ ...input, id })
      .orTee(giveUp)
      .map(() => undefined)
      .orElse((error) => (error.code === 'Closed' ? waitForExit().map(() => undefined) : errAsync(error)));

  const abort = (): void => {
    aborting = soon(kill()).orElse((error) => (silence.signal.aborted ? okAsync() : errAsync(error)));
  };
  if (lifeSignal?.aborted) abort();
  else if (lifeSignal) {
    lifeSignal.addEventListener('abort', abort, { once: true });
    // A long-lived signal must not gather a listener for each process that nobody waits for.
    void machine.awaitSilence({ id }).then((result) => {
      if (result.isOk() || result.error.code !== 'Unsupported') lifeSignal?.removeEventListener('abort', abort);
    });
  }

  if (options.onEnd) {
    void machine.awaitSilence({ id }).then((result) => {
      if (result.isOk() || result.error.code !== 'Unsupported') void waitForExit();
    });
  }

  // Read on demand, since a pending read keeps the caller's process alive.
  function waitForExit(): Fallible<Exit> {
    exit ??= attempt(() => readExit(output(raw.exit)).finally(() => clearTimeout(limit)))
      .orElse((error) => (silence.signal.aborted && pastLimit ? okAsync(presumedTimeout) : errAsync(error)))
      .orElse((error) => errAsync(silence.signal.aborted && aborting ? abortedError(lifeSignal) : error))
      .andTee((ended) => options.onEnd?.(undefined, ended))
      .orTee((error) => options.onEnd?.(error));
    return exit;
  }

  let outcome: Fallible<Exit> | undefined;
  function wait(): Fallible<Exit> {
    outcome ??= waitForExit().andThen((ended) => {
      lifeSignal?.removeEventListener('abort', abort);
      return aborting ? aborting.andThen(() => errAsync(abortedError(lifeSignal))) : okAsync(ended);
    });
    return outcome;
  }

  function writeInTurn(content: Content | undefined, signal: AbortSignal | undefined): Fallible<void> {
    const write = attempt(() => lastWrite)
      .andThen(() => (content === undefined ? okAsync(undefined) : options.gate.admitInput(id, content, signal)))
      .andThen((admitted) => machine.writeStdin({ id, content: admitted, signal }));
    lastWrite = write.unwrapOr(undefined);
    return unlessAborted(write, signal);
  }

  return guardSandboxProcess(guard, {
    ...raw,
    stdout: output(raw.stdout),
    stderr: output(raw.stderr),
    write: ({ content, signal }) => writeInTurn(content, signal),
    closeStdin: (input) => writeInTurn(undefined, input?.signal),
    wait: (input) => unlessAborted(wait(), input?.signal),
    isRunning: (input) =>
      machine
        .isProcessRunning({ ...input, id })
        .orElse((error) => (error.code === 'Closed' ? waitForExit().map(() => false) : errAsync(error))),
    setDetached: (input) =>
      input.detached && options.unconfined
        ? errAsync(cannotDetach())
        : machine.setProcessDetached({ ...input, id }).map(() => {
            detached = input.detached;
          }),
    kill,
    [Symbol.asyncDispose]: async () => {
      if (!detached) await kill();
    },
  });
}
