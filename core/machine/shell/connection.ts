import { errAsync } from 'neverthrow';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Machine } from '../../support/generated/types.ts';
import type { Connection } from '../../support/seam/driver.ts';
import { punctual } from '../punctual.ts';
import { Runner } from './channel/runner.ts';
import { fileCalls } from './files/files.ts';
import { portCalls } from './ports.ts';
import { sweep } from './processes/command.ts';
import { Processes, type ShellSettings } from './processes/processes.ts';
import type { Shell } from './shell.ts';

const lacking = (): Fallible<never> =>
  errAsync(new SandboxError('Unsupported', 'A sandbox that is driven through sh cannot do that.'));

// biome-ignore format: a list of names
const absent = {
  openDescriptor: lacking, readDescriptor: lacking, writeDescriptor: lacking, truncateDescriptor: lacking,
  statDescriptor: lacking, syncDescriptor: lacking, closeDescriptor: lacking, listProcesses: lacking,
  follow: lacking, setProcessDetached: lacking, watchChanges: lacking, openTerminal: lacking,
  writeTerminal: lacking, readTerminal: lacking, streamTerminal: lacking, resizeTerminal: lacking,
  snapshotTerminal: lacking, listTerminals: lacking, terminateTerminal: lacking,
};

/** The shell machine. Connecting does no I/O. A provider that loses its link calls `close` with `ConnectionLost`. */
export function shellConnection(shell: Shell, settings: ShellSettings): Connection {
  const controller = new AbortController();
  const closed = controller.signal;
  const runner = new Runner(shell, closed);
  const processes = new Processes(runner, settings);
  const files = fileCalls(runner, settings.root, settings.env?.TMPDIR ?? settings.baseEnv?.TMPDIR);
  const ports = portCalls(runner);

  const call =
    <Input extends { readonly signal?: AbortSignal | undefined } | undefined, Output>(
      work: (input: Input) => Promise<Output>,
    ) =>
    (input: Input): Fallible<Output> =>
      attempt(async () => {
        closed.throwIfAborted();
        return work(input).catch((error) => {
          checkAborted(input?.signal);
          closed.throwIfAborted();
          throw error;
        });
      });

  const machine: Machine = {
    ...absent,
    readFile: call(files.readFile),
    readStream: call(files.readStream),
    readLines: call(files.readLines),
    writeFile: call(files.writeFile),
    stat: call(files.stat),
    checkAccess: call(files.checkAccess),
    listDirectory: call(files.listDirectory),
    makeDirectory: call(files.makeDirectory),
    makeTemporary: call(files.makeTemporary),
    copy: call(files.copy),
    remove: call(files.remove),
    rename: call(files.rename),
    symlink: call(files.symlink),
    hardLink: call(files.hardLink),
    readLink: call(files.readLink),
    realpath: call(files.realpath),
    setAttributes: call(files.setAttributes),
    run: call((input) => processes.run(input)),
    start: call((input) => processes.start(input)),
    killProcess: call((input) => processes.kill(input)),
    writeStdin: call((input) => processes.writeStdin(input)),
    isProcessRunning: call(async ({ id }) => processes.get(id)?.running ?? false),
    awaitSilence: call(async ({ id }) => void (await processes.get(id)?.silent)),
    isListening: call(ports.isListening),
    connect: call(ports.connect),
    listen: call(ports.listen),
    accept: call(ports.accept),
    unlisten: call(ports.unlisten),
    listRefusals: call(async () => []),
    shutdown: () => attempt(async () => void (await sweep(runner, settings.marker))),
  };
  return {
    machine: punctual(machine),
    capabilities: { ports: shell.connect !== undefined, reverseTunnels: shell.listen !== undefined },
    envNames: Object.keys(settings.env ?? {}),
    closed,
    close: (error) => controller.abort(error),
  };
}
