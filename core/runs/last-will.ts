import { spawn } from 'node:child_process';
import { writeChunk } from '../support/streams/node.ts';
import script from './last-will.sh.ts';

/** What to do with a sandbox: one of the command's own verbs, `discard` for `rm --force`, or nothing. */
export type Wish = 'rm' | 'discard' | 'stop' | 'nothing';

export interface Executor {
  readonly node: string;
  /** The `sandbay` command's file. */
  readonly script: string;
  /** What follows the verb: the sandbox's id, and where it is. */
  readonly operands: readonly string[];
  /** The folder of the sandbox's `Company`. While others serve the sandbox, the wish is left to them. */
  readonly company: string;
}

/**
 * Leaves a shell waiting on a pipe, which carries out the latest wish when this process is gone, even by SIGKILL.
 * It is a second line of defence, so its own failure stops nothing.
 */
export function lastWill(executor: Executor): (wish: Wish) => Promise<void> {
  const { node, company, operands } = executor;
  const argv = ['-c', script, 'sandbay', node, executor.script, company, `${process.pid}`, ...operands];
  const shell = spawn('sh', argv, { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  for (const emitter of [shell, shell.stdin]) emitter.on('error', () => {});
  shell.unref();
  return (wish) => writeChunk(shell.stdin, Buffer.from(`${wish}\n`)).catch(() => {});
}
