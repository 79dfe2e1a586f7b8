import { err, ok, type Result, ResultAsync } from 'neverthrow';
import { overtimeMs } from '../support/async/overtime.ts';
import { anySignal } from '../support/async/signals.ts';
import { unanswered } from '../support/errors/endings.ts';
import type { Fallible } from '../support/errors/result.ts';
import type { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Exit, Machine } from '../support/generated/types.ts';
import { defaultGraceMs, killPatienceMs } from './host/processes/tree.ts';
import { defaultYieldMs } from './host/terminals/yield.ts';

/** A machine that is still sending, as one does with much output on a slow link, gets up to a minute. */
const mostOvertimes = 12;
const longestTimer = 2 ** 31 - 1;

/** The exit of a command whose sandbox said nothing at its time limit, so that it may still run. */
export const presumedTimeout: Exit = Object.freeze({ outcome: 'timedOut', exitCode: 124 });

/** Holds a machine to the time limits in its calls, by the caller's clock. `heard` changes whenever it sends anything. */
export function punctual(machine: Machine, heard = (): number => 0): Machine {
  const limit =
    <Input extends { readonly signal?: AbortSignal | undefined }, Output>(
      call: (input: Input) => Fallible<Output>,
      allowedMs: (input: Input) => number | undefined,
      late = (_input: Input): Result<Output, SandboxError> => err(unanswered()),
    ) =>
    (input: Input): Fallible<Output> => {
      const ms = allowedMs(input);
      if (ms === undefined) return call(input);
      const overdue = new AbortController();
      return new ResultAsync(
        new Promise((resolve) => {
          const extend = (left: number, before?: number): void => {
            if (left > 0 && heard() !== before) timer = setTimeout(extend, overtimeMs, left - 1, heard());
            else {
              resolve(late(input));
              overdue.abort();
            }
          };
          let timer = setTimeout(extend, Math.min(ms, longestTimer), mostOvertimes);
          void call({ ...input, signal: anySignal(input.signal, overdue.signal) }).then((result) => {
            clearTimeout(timer);
            resolve(result);
          });
        }),
      );
    };

  const nothing = new Uint8Array();
  const killMs = defaultGraceMs + killPatienceMs;
  return {
    ...machine,
    run: limit(
      machine.run,
      ({ timeoutMs }) => timeoutMs,
      ({ timeoutMs = 0 }) =>
        ok({ ...presumedTimeout, durationMs: timeoutMs, truncated: true, stdout: nothing, stderr: nothing }),
    ),
    start: limit(machine.start, ({ timeoutMs }) => timeoutMs),
    killProcess: limit(machine.killProcess, ({ graceMs = defaultGraceMs, graceAfterExit }) =>
      graceAfterExit ? undefined : graceMs + killPatienceMs,
    ),
    openTerminal: limit(machine.openTerminal, ({ yieldTimeMs = defaultYieldMs, timeoutMs = longestTimer }) =>
      Math.min(yieldTimeMs, timeoutMs + defaultGraceMs),
    ),
    readTerminal: limit(machine.readTerminal, ({ yieldTimeMs = defaultYieldMs }) => yieldTimeMs),
    // A stream may take any time to give its bytes.
    writeTerminal: limit(machine.writeTerminal, ({ content, yieldTimeMs = defaultYieldMs }) =>
      typeof content === 'string' || content instanceof Uint8Array ? yieldTimeMs : undefined,
    ),
    terminateTerminal: limit(machine.terminateTerminal, () => killMs),
  };
}
