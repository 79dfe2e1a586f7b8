import { spawnSync } from 'node:child_process';
import type { Screen } from '../../core/command-kit.ts';
import { printExactly } from './terminal.ts';

/** Lends this process's terminal, in raw mode. Node itself restores it if the process exits meanwhile. */
export async function withScreen<T>(use: (screen: Screen) => PromiseLike<T>): Promise<T> {
  const { stdin, stdout } = process;
  // A terminal that has hung up cannot be restored.
  stdin.on('error', () => {});
  stdin.setRawMode(true);
  // Node's raw mode still turns \n into \r\n, which misplaces the cursor of full-screen programs.
  spawnSync('stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
  try {
    return await use({
      keys: stdin.iterator({ destroyOnReturn: false }),
      size: () => ({ columns: stdout.columns || 80, rows: stdout.rows || 24 }),
      onResize: (listener) => stdout.on('resize', listener),
      show: printExactly,
    });
  } finally {
    stdin.setRawMode(false);
  }
}
