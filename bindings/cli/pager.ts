import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { attempt, SandboxError, unwrap, writeChunk } from '../../core/command-kit.ts';
import { printExactly, progress } from './terminal.ts';

/** Git tells both, so its settings hold as well as GIT_PAGER and PAGER. */
async function askGit(...args: string[]): Promise<string> {
  const { execa } = await import('execa');
  return (await execa('git', args, { reject: false, stdin: 'ignore' })).stdout ?? '';
}

export const wantsColour = async (): Promise<boolean> =>
  !process.env.NO_COLOR && (await askGit('config', '--get-colorbool', 'color.diff', 'true')) === 'true';

/**
 * Shows text that is safe for a terminal, through the user's pager. Gives `false` if they left before its end.
 * As with git, the text goes straight to the terminal where the pager is not installed.
 */
export async function page(text: AsyncIterable<string> | Iterable<string>): Promise<boolean> {
  const pager = (await askGit('var', 'GIT_PAGER')) || 'cat';
  progress();
  const env = { LESS: 'FRX', LV: '-c', ...process.env };
  const shell = /[^\w./-]/.test(pager);
  const child = pager === 'cat' ? undefined : spawn(pager, { shell, env, stdio: ['pipe', 'inherit', 'inherit'] });
  if (!child || (await attempt(() => once(child, 'spawn'))).isErr()) {
    for await (const part of text) await unwrap(printExactly(Buffer.from(part)));
    return true;
  }
  const closed = once(child, 'close');
  // Ctrl-C is the pager's to act on.
  const ignore = (): void => {};
  process.on('SIGINT', ignore);
  child.stdin.on('error', ignore);
  let isWhole = true;
  try {
    for await (const part of text) {
      isWhole = (await attempt(() => writeChunk(child.stdin, Buffer.from(part)))).isOk();
      if (!isWhole) break;
    }
  } finally {
    child.stdin.end();
    await closed;
    process.off('SIGINT', ignore);
  }
  if (!child.exitCode) return isWhole;
  throw new SandboxError('Failed', `The pager "${pager}" exited with ${child.exitCode}. For none, set GIT_PAGER=cat.`);
}
