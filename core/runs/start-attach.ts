import type { Attachment } from '../sandbox/terminal/attachment.ts';
import { detachKey } from '../sandbox/terminal/keyboard.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Exit, Sandbox } from '../support/generated/types.ts';
import { exitOf } from './started.ts';

/** Why an attachment is over: the person left, another took over, or the program ended. */
export type Parting = 'left' | 'replaced' | Exit;

export const detachNotice = ({ id }: Sandbox): string => `Sandbox ${id}: ${detachKey} detaches`;

/** Shows a program to a person. The program outlives every way of parting but its own end. */
export const attachToProgram = (
  sandbox: Sandbox,
  id: string,
  attachment: Attachment,
  signal: AbortSignal,
): Fallible<Parting> =>
  attempt(async (): Promise<Parting> => {
    // Asked for ahead, since a host that is being stopped takes no new call.
    const exit = exitOf(sandbox, id);
    if (!(await unwrap(attachment.join(sandbox, id, detachNotice(sandbox), signal)))) return 'left';
    const running = sandbox.readTerminal({ id, yieldTimeMs: 0, maxOutputTokens: 0 }).map((state) => state.running);
    const replaced = running.unwrapOr(false).then<Parting>((runs) => (runs ? 'replaced' : unwrap(exit)));
    return Promise.race([unwrap(exit), replaced]);
  });
