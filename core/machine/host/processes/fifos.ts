import { execFile } from 'node:child_process';
import { closeSync, constants, mkdirSync, openSync, realpathSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { promisify } from 'node:util';
import { ignoring, messageOf } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';

const { O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;
const batch = 24;

/** Every output is read into this, which makes no garbage. A `data` listener must copy what it keeps. */
const readBuffer = Buffer.allocUnsafe(64 * 1024);

export interface Fifo {
  readonly path: string;
  /** For the child, to be closed here once it has started. */
  readonly childFd: number;
  readonly socket: Socket;
}

/**
 * Real pipes for children. Node's own are sockets, on which Linux refuses `> /dev/stderr`.
 * A FIFO whose writers have all gone is used again, so a command costs no `mkfifo`.
 */
export class Fifos {
  #directory: string;
  #free: string[] = [];
  #made = 0;
  #making: Promise<void> | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  async output(): Promise<Fifo> {
    const [path, ours] = await this.#take();
    const childFd = this.#openOrClose(path, O_WRONLY, ours);
    const callback = (length: number): boolean => {
      socket.emit('data', readBuffer.subarray(0, length));
      return true;
    };
    const socket: Socket = new Socket({ fd: ours, writable: false, onread: { buffer: readBuffer, callback } });
    socket.once('close', () => (socket.readableEnded ? this.#free.push(path) : rmSync(path, { force: true })));
    return { path, childFd, socket };
  }

  async input(): Promise<Fifo> {
    // Node makes a child's standard descriptors blocking, so it can have this one.
    const [path, childFd] = await this.#take();
    const socket = new Socket({ fd: this.#openOrClose(path, O_WRONLY | O_NONBLOCK, childFd), readable: false });
    return { path, childFd, socket };
  }

  /** Opening `/dev/stdin` anew waits for a writer. This is one that comes and goes, so that it sees the end. */
  wakeReaders(path: string): void {
    try {
      closeSync(openSync(path, O_WRONLY | O_NONBLOCK));
    } catch {
      // Nobody is reading.
    }
  }

  owns(path: string): boolean {
    return path.startsWith(`${this.#directory}/`);
  }

  #openOrClose(path: string, flags: number, otherEnd: number): number {
    try {
      return openSync(path, flags);
    } catch (error) {
      closeSync(otherEnd);
      throw error;
    }
  }

  async #take(): Promise<[path: string, readFd: number]> {
    for (;;) {
      const path = this.#free.pop();
      try {
        if (path !== undefined) return [path, openSync(path, O_RDONLY | O_NONBLOCK)];
      } catch (error) {
        // A cleaner of old temporary files may have been here.
        ignoring('ENOENT')(error);
        continue;
      }
      this.#making ??= this.#make().finally(() => {
        this.#making = undefined;
      });
      await this.#making;
    }
  }

  async #make(): Promise<void> {
    mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
    // The system reports the real path of an open file.
    const directory = realpathSync(this.#directory);
    this.#directory = directory;
    const paths = Array.from({ length: batch }, (_, index) => `${directory}/${this.#made + index}`);
    this.#made += batch;
    const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` };
    await promisify(execFile)('mkfifo', paths, { env }).catch((cause) => {
      throw new SandboxError(
        'Failed',
        `Cannot make pipes in ${directory}: ${messageOf(cause).trim().split('\n').pop()}`,
      );
    });
    this.#free.push(...paths);
  }
}
