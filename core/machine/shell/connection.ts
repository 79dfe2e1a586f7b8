import { attempt } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Connection } from '../../support/seam/driver.ts';
import type { Handlers } from '../host/generated/dispatch.ts';
import { punctual } from '../punctual.ts';
import { Taps } from '../tap.ts';
import { Runner } from './channel/runner.ts';
import { fileCalls } from './files/files.ts';
import { shellMachine } from './generated/machine.ts';
import { portCalls } from './ports.ts';
import { sweep } from './processes/command.ts';
import { Processes, type ShellSettings } from './processes/processes.ts';
import type { Shell } from './shell.ts';

/** The shell machine. Connecting does no I/O. A provider that loses its link calls `close` with `ConnectionLost`. */
export function shellConnection(shell: Shell, settings: ShellSettings): Connection {
  const controller = new AbortController();
  const closed = controller.signal;
  const runner = new Runner(shell, closed);
  const processes = new Processes(runner, settings);
  const taps = new Taps();
  const handlers: Partial<Handlers> = {
    ...fileCalls(runner, settings.root, settings.env?.TMPDIR ?? settings.baseEnv?.TMPDIR),
    ...portCalls(runner),
    openTap: async ({ id }) => taps.open(id),
    run: (input) => taps.around(input.tap, (tap) => processes.run(input, tap)),
    start: (input) => processes.start(input),
    killProcess: (input) => processes.kill(input),
    writeStdin: (input) => processes.writeStdin(input),
    isProcessRunning: async ({ id }) => processes.get(id)?.running ?? false,
    awaitSilence: async ({ id }) => void (await processes.get(id)?.silent),
    listRefusals: async () => [],
  };
  const machine = shellMachine(handlers, (work, input) =>
    attempt(async () => {
      if (!work) throw new SandboxError('Unsupported', 'A sandbox that is driven through sh cannot do that.');
      closed.throwIfAborted();
      return work(input).catch((error) => {
        checkAborted(input.signal);
        closed.throwIfAborted();
        throw error;
      });
    }),
  );
  // It also runs once the connection is closed.
  const shutdown = () => attempt(async () => void (await sweep(runner, settings.marker)));
  return {
    machine: punctual({ ...machine, shutdown }),
    capabilities: { ports: shell.connect !== undefined, reverseTunnels: shell.listen !== undefined },
    envNames: Object.keys(settings.env ?? {}),
    closed,
    close: (error) => controller.abort(error),
  };
}
