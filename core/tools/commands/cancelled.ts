import { unwrap } from '../../support/errors/result.ts';
import type { ExecInput, ExecResult, OutputChunk } from '../../support/generated/types.ts';
import { CappedOutput } from '../../support/streams/capped-output.ts';
import type { Call } from '../call.ts';
import { cutLine, headAndTail } from '../output.ts';

/** Gets a note for the model, which will see no result of the call that was cancelled. */
export type OnCancelled = (note: string) => void;

/** The note joins another call's result. */
const noteRoom = { lines: 200, bytes: 8 * 1024 };

export const cancelledNote = (what: string, text: string): string =>
  `[${what}]\n${headAndTail(text, noteRoom) || '(nothing)'}\n[End of that earlier call.]`;

/** Runs a command. The note comes at the abort itself, since the next call does not wait for the command to end. */
export async function execTelling(
  { sandbox, signal }: Call,
  input: ExecInput,
  onCancelled: OnCancelled | undefined,
): Promise<ExecResult> {
  // All of the output has to travel for this, so it is done only for a listener.
  if (onCancelled === undefined) return unwrap(sandbox.exec(input));
  // The margin holds its note of what it left out, which a second cut would drop.
  const printed = new CappedOutput(noteRoom.bytes - 100);
  const tell = (): void => {
    const command = JSON.stringify(cutLine(input.command ?? '', 100));
    const what = `The earlier command ${command} was cancelled, which ends it. For a long one, use background. It had printed:`;
    onCancelled(cancelledNote(what, printed.bytes().toString()));
  };
  const onOutput = ({ text }: OutputChunk): void => printed.add(Buffer.from(text));
  signal.addEventListener('abort', tell);
  return unwrap(sandbox.exec({ ...input, onOutput })).finally(() => signal.removeEventListener('abort', tell));
}
