import { ResultAsync } from 'neverthrow';
import type { Gate } from '../approvals/gate.ts';
import { attempt } from '../support/errors/result.ts';
import type { Machine, Sandbox } from '../support/generated/types.ts';
import type { Connection } from '../support/seam/driver.ts';
import type { Observe } from './events/commands.ts';
import { withShell } from './terminal/shell-command.ts';

type Terminals = Pick<Sandbox, Extract<keyof Sandbox, `${string}Terminal${string}`>>;

/** A handle's terminals. Each call goes to the host that the gate started the terminal on. */
export function terminals(gate: Gate, connection: Connection, observe: Observe): Terminals {
  const outside = new Map<string, Connection>();
  const hostOf = ({ id }: { id: string }): Machine => (outside.get(id) ?? connection).machine;
  return {
    startTerminal: (input) =>
      attempt(() => withShell(input)).andThen((command) =>
        observe('startTerminal', input, (onEnd) =>
          gate.admit('startTerminal', command, (on, admitted) =>
            on.machine.openTerminal(admitted).andTee(({ id }) => {
              if (on !== connection) outside.set(id, on);
              onEnd?.();
            }),
          ),
        ),
      ),
    writeTerminal: (input) =>
      gate
        .admitInput(input.id, input.content, input.signal)
        .andThen((content) => hostOf(input).writeTerminal({ ...input, content })),
    readTerminal: (input) => hostOf(input).readTerminal(input),
    streamTerminal: (input) => hostOf(input).streamTerminal(input),
    attachTerminal: (input) => hostOf(input).attachTerminal(input),
    resizeTerminal: (input) => hostOf(input).resizeTerminal(input),
    snapshotTerminal: (input) => hostOf(input).snapshotTerminal(input),
    terminateTerminal: (input) => hostOf(input).terminateTerminal(input),
    listTerminals: (input) => {
      const others = [...new Set(outside.values())].filter(({ closed }) => !closed.aborted);
      const lists = [connection, ...others].map(({ machine }) => machine.listTerminals(input));
      return ResultAsync.combine(lists).map((each) => each.flat());
    },
  };
}
