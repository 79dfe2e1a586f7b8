import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { errnoOf, ignoring } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { runtimeDirectory } from './runtime-directory.ts';

/** How to start a host, which finds its listening socket on descriptor 3. */
export interface HostCommand {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

function descriptorOf(server: Server): number {
  // Node offers no public way to a listener's descriptor.
  const fd: unknown = Reflect.get(server, '_handle')?.fd;
  if (typeof fd === 'number' && fd >= 0) return fd;
  throw new SandboxError('Unavailable', `Cannot listen on a socket in ${runtimeDirectory()}.`);
}

/**
 * Where the callers of one sandbox find its one host. Each host's socket is numbered, and whoever finds
 * the newest dead claims the next number. Replacing a dead socket in place would let two callers both win.
 */
export class HostSocket {
  readonly directory: string;
  readonly #dial: (path: string) => Socket;

  constructor(token: string, dial: (path: string) => Socket = connect, within: string = runtimeDirectory()) {
    this.#dial = dial;
    this.directory = join(within, token);
  }

  /** Whether a host has been started since the last `remove`. */
  get used(): boolean {
    return existsSync(this.directory);
  }

  /** Gives `undefined` when no host is running. */
  connect(): Promise<Socket | undefined> {
    return this.#connectTo(this.#newest());
  }

  /** Gives `undefined` when the host that was started is already gone. */
  async connectOrStart(command: () => Promise<HostCommand>): Promise<Socket | undefined> {
    const newest = this.#newest();
    const running = await this.#connectTo(newest);
    if (running) return running;
    // A stop can remove the directory at any moment.
    await this.#start(newest + 1, await command()).catch((error) => {
      if (errnoOf(error) !== 'ENOENT' || error.syscall?.startsWith('spawn')) throw error;
    });
    return this.connect();
  }

  /** The end of what the last host printed, which is nothing unless it crashed. */
  lastWords(): string {
    return existsSync(this.#log) ? readFileSync(this.#log, 'utf8').slice(-2000).trim() : '';
  }

  /** Points to the sandbox's directory, which tells `prune` whose sockets these are. */
  get ownerLink(): string {
    return join(this.directory, 'owner');
  }

  noteOwner(sandbox: string): void {
    mkdirSync(this.directory, { recursive: true });
    try {
      symlinkSync(sandbox, this.ownerLink);
    } catch (error) {
      ignoring('EEXIST', 'ENOENT')(error);
    }
  }

  remove(): void {
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 3, retryDelay: 5 });
  }

  get #log(): string {
    return join(this.directory, 'log');
  }

  #path(number: number): string {
    return join(this.directory, `${number}.sock`);
  }

  #newest(): number {
    const names = existsSync(this.directory) ? readdirSync(this.directory) : [];
    return Math.max(0, ...names.map((name) => Number(/^(\d+)\.sock$/.exec(name)?.[1] ?? 0)));
  }

  async #connectTo(number: number): Promise<Socket | undefined> {
    if (number === 0) return undefined;
    const socket = this.#dial(this.#path(number));
    return once(socket, 'connect').then(() => socket, ignoring('ECONNREFUSED', 'ECONNRESET', 'ENOENT'));
  }

  // Nothing waits between listening and closing, so this process never accepts a caller meant for the host.
  async #start(number: number, { program, args, env }: HostCommand): Promise<void> {
    mkdirSync(this.directory, { recursive: true });
    const temporary = join(this.directory, randomBytes(6).toString('hex'));
    const server = createServer().on('error', () => {});
    try {
      const listener = descriptorOf(server.listen({ path: temporary, exclusive: true }));
      if (!this.#claim(temporary, number)) return;
      const log = openSync(this.#log, 'w');
      const host = spawn(program, args, { env, cwd: '/', detached: true, stdio: ['ignore', 'ignore', log, listener] });
      closeSync(log);
      host.unref();
      return once(host, 'spawn').then(() => {});
    } finally {
      server.close();
    }
  }

  #claim(socket: string, number: number): boolean {
    try {
      linkSync(socket, this.#path(number));
    } catch (error) {
      if (errnoOf(error) === 'EEXIST') return false;
      throw error;
    }
    // The number was free only because a later host has cleared it away.
    if (this.#newest() > number) return false;
    rmSync(this.#path(number - 1), { force: true });
    return true;
  }
}
