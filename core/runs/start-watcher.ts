import { spawn } from 'node:child_process';

const patienceMs = 10_000;

/**
 * Leaves `sandbay wait` running in the background, so that a listing learns of the program's end when nobody is
 * attached. It resolves once that has the sandbox open: later, it could wake a sandbox that was just stopped.
 * The program does not depend on it, so its failure stops nothing.
 */
export function leaveWatcher(command: string, operands: readonly string[]): Promise<void> {
  const watcher = spawn(process.execPath, [command, 'wait', ...operands], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  watcher.unref();
  return new Promise((resolve) => {
    watcher.once('disconnect', resolve).on('error', () => resolve());
    setTimeout(resolve, patienceMs).unref();
  });
}
