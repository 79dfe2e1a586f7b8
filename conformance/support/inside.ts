import { createHash } from 'node:crypto';
import type { ExecInput, ExecResult, Sandbox, SandboxProcess, SpawnInput } from '../../core/index.ts';
import { equal, eventually, holds, Mismatch, must } from './assert.ts';

export interface Tracked {
  readonly pidFile: string;
  readonly pid: string;
  /** Tells it from a later process with the same pid. */
  readonly started: string;
}

export type Defer = (cleanUp: () => unknown) => void;

// Prints nothing for a zombie: it is dead, however slowly init reaps it.
const printStartTime = `
if [ -r /proc/self/stat ]; then
  stat=$(cat "/proc/$PID/stat" 2>/dev/null) || exit 0
  set -- \${stat##*) }
  case $1 in Z|X) ;; *) echo "\${20}" ;; esac
elif kill -0 "$PID" 2>/dev/null; then
  case $(ps -o stat= -p "$PID") in *Z*) ;; *) ps -o lstart= -p "$PID" || true ;; esac
fi`;

const nameOf = ({ pid, pidFile }: Tracked): string => `Process ${pid} (from the file \`${pidFile}\`)`;

/** A command that writes its pid to a file and sleeps. */
export const sleeper = (pidFile: string): string => `sh -c 'echo $$ > ${pidFile}; exec sleep 60'`;

/** A folder of a sandbox, and what POSIX sh sees from there. */
export class Inside {
  readonly sandbox: Sandbox;
  readonly directory: string;
  readonly defer: Defer;

  constructor(sandbox: Sandbox, directory: string, defer: Defer) {
    this.sandbox = sandbox;
    this.directory = directory;
    this.defer = defer;
  }

  path(name: string): string {
    return `${this.directory}/${name}`;
  }

  exec(command: string, input: ExecInput = {}): Promise<ExecResult> {
    return must(this.sandbox.exec({ command, cwd: this.directory, ...input }));
  }

  spawn(command: string, input: SpawnInput = {}): Promise<SandboxProcess> {
    return must(this.sandbox.spawn({ command, cwd: this.directory, ...input }));
  }

  /** The output of a script that must succeed. */
  async sh(script: string, env?: Record<string, string>): Promise<string> {
    const result = await this.exec(script, { env });
    holds(`The script \`${script.trim()}\``, result.exitCode === 0, 'exit code 0', result);
    return result.stdout;
  }

  async prints(script: string, expected: string, env?: Record<string, string>): Promise<void> {
    const output = await this.sh(script, env);
    holds(`The output of \`${script}\``, output === expected, JSON.stringify(expected), output);
  }

  async lacks(what: string, name: string): Promise<void> {
    const found = await this.sh('if [ -e "$FILE" ]; then echo found; fi', { FILE: name });
    if (found !== '') throw new Mismatch(what, `no file \`${name}\``, 'one');
  }

  /** Compares by hash, so that no file call takes part. */
  async stores(name: string, bytes: Uint8Array): Promise<void> {
    const sum = await this.sh('{ sha256sum || shasum -a 256; } < "$FILE"', { FILE: name });
    equal(
      `The hash inside of ${bytes.length} bytes`,
      sum.slice(0, 64),
      createHash('sha256').update(bytes).digest('hex'),
    );
  }

  /** Waits until a file has content. */
  awaitFile(name: string): Promise<string> {
    return eventually(async () => {
      const content = await this.sh('cat "$FILE" 2>/dev/null || true', { FILE: name });
      if (content === '') throw new Mismatch(`The file \`${name}\``, 'a command to write it', 'nothing');
      return content;
    });
  }

  /** Empty for a process that is not running. */
  startTime(pid: string): Promise<string> {
    return this.sh(printStartTime, { PID: pid.trim() });
  }

  /** Finds a process by its pid file, and proves that it runs, so that `gone` means something. */
  async track(pidFile: string): Promise<Tracked> {
    const pid = (await this.awaitFile(pidFile)).trim();
    const started = await this.startTime(pid);
    holds(`The process in ${pidFile}`, started !== '', 'it to run', 'no such process');
    return { pidFile, pid, started };
  }

  async runs({ pid, started }: Tracked): Promise<boolean> {
    return (await this.startTime(pid)) === started;
  }

  async gone(...processes: Tracked[]): Promise<void> {
    for (const one of processes) {
      if (await this.runs(one)) throw new Mismatch(nameOf(one), 'it to be gone', 'a running process');
    }
  }

  async alive(one: Tracked): Promise<void> {
    if (!(await this.runs(one))) throw new Mismatch(nameOf(one), 'it to run', 'no such process');
  }
}
