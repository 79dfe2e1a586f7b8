import type { Fallible } from '../../support/errors/result.ts';
import type { SandboxError } from '../../support/errors/sandbox-error.ts';
import { begin, events } from '../../support/events/channel.ts';
import { type CommandLine, programOf } from '../../support/events/program.ts';
import type { CommandEvent, Exit } from '../../support/generated/types.ts';
import { isOwn } from '../../support/own-command.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import { watchingDenials } from './denials.ts';

export type OnEnd = (error?: SandboxError, exit?: Exit) => void;

export type Observe = <T>(
  operation: CommandEvent['operation'],
  line: CommandLine,
  run: (onEnd?: OnEnd) => Fallible<T>,
) => Fallible<T>;

/** Publishes one handle's commands. Unless it fails, `run` calls `onEnd`, which it gets only if someone subscribes. */
export const commandEvents =
  (placement: Placement, connection: Connection): Observe =>
  (operation, line, run) => {
    if (!events.hasSubscribers) return run();
    const traits = { ...programOf(line), internal: isOwn(line), escalate: Boolean(line.escalate) };
    const end = begin({ type: 'command', sandboxId: placement.id, operation, ...traits });
    const onEnd: OnEnd = (error, exit) => end?.(error, exit && { outcome: exit.outcome, exitCode: exit.exitCode });
    return (watchingDenials(placement, connection)?.andThen(() => run(onEnd)) ?? run(onEnd)).orTee(onEnd);
  };
