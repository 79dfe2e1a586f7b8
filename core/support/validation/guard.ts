import type { Capability } from '../../../spec/capabilities.ts';
import { undoingMs, windingDown } from '../async/overtime.ts';
import { unlessFired } from '../async/signals.ts';
import { attempt, type Fallible, unwrap } from '../errors/result.ts';
import { checkAborted, SandboxError } from '../errors/sandbox-error.ts';
import { warn } from '../errors/warn.ts';
import type { Capabilities } from '../generated/types.ts';
import { invalidInput } from './explain.ts';
import type { Check } from './is.ts';

/** Stands between a user and an operation: checks the call first, and lets no exception out. */
export type Guard = <Input extends { readonly signal?: AbortSignal | undefined }, Output>(
  operation: string,
  check: Check<Input>,
  input: Input,
  run: (input: Input) => Fallible<Output>,
  capability?: Capability,
) => Fallible<Output>;

interface Subject {
  readonly provider: string;
  readonly capabilities: Capabilities;
}

export const unsupported = (provider: string, capability: Capability): SandboxError =>
  new SandboxError(
    'Unsupported',
    `This ${provider} sandbox does not have the \`${capability}\` capability. Check \`capabilities\` first, or use a provider that has it.${provider === 'container' ? ' Most need Node 18 or later on the PATH of the image.' : ''}`,
    { details: { capability } },
  );

// A copy, because one failure, such as a lost connection, can answer many calls.
export const during = (operation: string, { code, message, retryable, details, cause }: SandboxError): SandboxError =>
  new SandboxError(code, message, { operation, retryable, details, cause });

/** Clean-up follows an abort, and is often handed the signal that caused it. */
const cleanUps = new Set(['destroy', 'stop', 'close', 'suspend', 'kill', 'killProcess', 'terminateTerminal']);

/** An aborted one removes what it has made, which a caller that went on to exit would leave behind. */
const creations = new Set(['create', 'ensure', 'fork']);

const undoing = {
  ms: undoingMs,
  onLate: () =>
    warn(
      'The creation of a sandbox was aborted, and what it made is still being removed. If this process exits first, list the sandboxes and destroy what is left.',
      'SANDBAY_CLEANUP_PENDING',
    ),
};

export const guardFor =
  (subject?: Subject): Guard =>
  (operation, check, input, run, capability) =>
    attempt(() => {
      const problem = check(input);
      if (problem) throw invalidInput(operation, problem);
      if (capability && subject?.capabilities[capability] === false) throw unsupported(subject.provider, capability);
      const heeded = input.signal && cleanUps.has(operation) ? { ...input, signal: unlessFired(input.signal) } : input;
      checkAborted(heeded.signal);
      return unwrap(windingDown(run(heeded), heeded.signal, creations.has(operation) ? undoing : undefined));
    }).mapErr((error) => during(operation, error));

/** For handles whose operations need no capability. */
export const guard: Guard = guardFor();
