// `sandbay/host`: the host's client, without a provider around it.
import { randomBytes } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import type { Duplex } from 'node:stream';
import { okAsync, type ResultAsync } from 'neverthrow';
import { attempt, unwrap } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { HostSettings, Machine } from '../../../support/generated/types.ts';
import { hostCommandLine } from '../own-name.ts';
import { thawing } from '../processes/thaw.ts';
import { endTree, markerName } from '../processes/tree.ts';
import { hostEnvironment } from '../start/environment.ts';
import { hostProgram as findProgram } from '../start/program.ts';
import { HostSocket } from '../start/socket.ts';
import { HostConnection } from './connection.ts';
import { askToShutDown } from './shut-down.ts';

/** The rest of what crosses the wire is the core's own, and may change with the protocol. */
type Offered =
  | ('run' | 'start' | 'follow' | 'writeStdin' | 'listProcesses' | 'killProcess')
  | ('openTerminal' | 'readTerminal' | 'writeTerminal' | 'resizeTerminal' | 'terminateTerminal')
  | ('readFile' | 'readStream' | 'writeFile' | 'stat' | 'listDirectory' | 'makeDirectory' | 'remove' | 'rename');

export interface HostClient {
  readonly machine: Pick<Machine, Offered>;
  close(): ResultAsync<void, SandboxError>;
}

interface SessionOptions {
  /** All the variables that commands get. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface ConnectHostOptions extends SessionOptions {
  /** A pipe to a running host. The client owns it from now on. */
  readonly transport: Duplex;
}

export interface StartHostOptions extends SessionOptions {
  /** The directory that relative paths start from. */
  readonly root: string;
  /** The host's script. Default: `SANDBAY_HOST_PROGRAM`, or else the package's. */
  readonly program?: string | undefined;
}

/** The path of the host's script: `SANDBAY_HOST_PROGRAM`, or else the package's. */
export const hostProgram = (): ResultAsync<string, SandboxError> => attempt(() => findProgram(), 'find the host');

function greet(
  { transport, env = {}, signal }: ConnectHostOptions,
  thaw?: () => void,
): ResultAsync<HostClient, SandboxError> {
  const dial = (): ResultAsync<Duplex, never> => okAsync(transport);
  return HostConnection.open({ dial, baseEnv: env, env: {}, graceMs: 0, signal, thaw }).map((connection) => ({
    machine: connection.machine,
    close: () => okAsync(connection.close(new SandboxError('Closed', 'The host’s client was closed. Open another.'))),
  }));
}

/** Opens a session with a running host. Closing it leaves the host running. */
export function connectHost(options: ConnectHostOptions): ResultAsync<HostClient, SandboxError> {
  return greet(options);
}

/** Starts a host on this machine, with no isolation. Closing it ends the host and its processes. */
export function startHost(options: StartHostOptions): ResultAsync<HostClient, SandboxError> {
  return attempt(async () => {
    const { env = { PATH: process.env.PATH ?? '' }, signal } = options;
    const root = await realpath(`${options.root}/`);
    const program = await findProgram(options.program);
    const token = randomBytes(10).toString('hex');
    const socket = new HostSocket(token);
    const settings: HostSettings = { root, token, scratch: socket.directory };

    async function stop(): Promise<void> {
      const running = await socket.connect().catch(() => undefined);
      if (running) await askToShutDown(() => okAsync(running), thawing(token));
      await endTree((entry) => entry.variable(markerName(token)) !== undefined);
      socket.remove();
    }

    try {
      const command = { ...hostCommandLine(program, JSON.stringify(settings)), env: hostEnvironment({ token }) };
      const transport = await socket.connectOrStart(async () => command);
      const client = transport && (await greet({ transport, env, signal }, thawing(token)));
      if (client?.isErr() && client.error.code !== 'ConnectionLost') throw client.error;
      if (!client?.isOk()) {
        throw new SandboxError('Unavailable', `The host ${program} exits as it starts. ${socket.lastWords()}`);
      }
      const close = (): Promise<void> => stop().finally(() => unwrap(client.value.close()));
      return { machine: client.value.machine, close: () => attempt(close, 'stop the host') };
    } catch (error) {
      await stop();
      throw error;
    }
  }, `start a host in ${options.root}`);
}
