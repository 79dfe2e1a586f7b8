import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, closeSync, constants, rmSync, statSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Fifo, Fifos } from './fifos.ts';
import { markDescriptor, openMarks } from './mark-file.ts';

export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly stdin: boolean;
  /** One of the host's, which the process gets as its descriptor 3. */
  readonly descriptor?: number;
}

export interface Child {
  readonly process: ChildProcess;
  readonly pid: number;
  readonly stdin: Writable | undefined;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** The paths of the output pipes that something still holds open. */
  openOutputs(): string[];
}

// Elsewhere /dev/stderr duplicates the descriptor, so Node's sockets do.
const needsFifos = process.platform === 'linux';

function whyNotStarted(error: unknown, { argv: [program], cwd }: Launch): SandboxError {
  // A bad directory and a bad program give the same errors.
  try {
    statSync(`${cwd}/`);
    accessSync(cwd, constants.X_OK);
  } catch (cause) {
    return toSandboxError(cause, `start in ${cwd}`);
  }
  const { code, details, message } = toSandboxError(error);
  const reasons: Record<string, string> = {
    ENOENT: 'there is no such program',
    EACCES: 'it is not executable',
    E2BIG: 'its arguments or variables are too long. Pass large input as a file or on stdin',
  };
  return new SandboxError(code, `Cannot run ${program}: ${reasons[details.errno ?? ''] ?? message}.`, { details });
}

function keepInputEnding(fifos: Fifos, { path, socket }: Fifo, child: ChildProcess): void {
  let timer: NodeJS.Timeout | undefined;
  const wake = (delayMs: number): void => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    fifos.wakeReaders(path);
    timer = setTimeout(wake, delayMs, Math.min(delayMs * 2, 250));
  };
  socket.once('close', () => wake(2));
  child.once('exit', () => {
    clearTimeout(timer);
    rmSync(path, { force: true });
  });
}

/** Starts a process in a session of its own. */
export async function launch(request: Launch, fifos: Fifos): Promise<Child> {
  const [program = '', ...args] = request.argv;
  const pipes: Fifo[] = [];
  let marks: number | undefined;
  try {
    if (needsFifos) {
      pipes.push(await fifos.output());
      pipes.push(await fifos.output());
      if (request.stdin) pipes.push(await fifos.input());
    }
    const [out, err, input] = pipes;
    const more: (number | 'ignore')[] = request.descriptor === undefined ? [] : [request.descriptor];
    if (process.platform !== 'linux') {
      marks = openMarks('marks', request.env);
      while (3 + more.length < markDescriptor) more.push('ignore');
      more.push(marks);
    }
    const child = spawn(program, args, {
      cwd: request.cwd,
      env: request.env,
      detached: true,
      stdio: [
        request.stdin ? (input?.childFd ?? 'pipe') : 'ignore',
        out?.childFd ?? 'pipe',
        err?.childFd ?? 'pipe',
        ...more,
      ],
    });
    const stdout = out?.socket ?? child.stdout;
    const stderr = err?.socket ?? child.stderr;
    if (child.pid === undefined || !stdout || !stderr) throw (await once(child, 'error'))[0];
    if (input) keepInputEnding(fifos, input, child);
    const stdin = input?.socket ?? child.stdin ?? undefined;
    // A write reports its own failure, and a failed read ends in `close`.
    for (const stream of [stdin, stdout, stderr]) stream?.on('error', () => {});
    const outputs = pipes.slice(0, 2);
    const openOutputs = (): string[] => outputs.filter(({ socket }) => !socket.destroyed).map(({ path }) => path);
    return { process: child, pid: child.pid, stdin, stdout, stderr, openOutputs };
  } catch (error) {
    for (const { socket } of pipes) socket.destroy();
    throw SandboxError.isInstance(error) ? error : whyNotStarted(error, request);
  } finally {
    for (const { childFd } of pipes) closeSync(childFd);
    if (marks !== undefined) closeSync(marks);
  }
}
