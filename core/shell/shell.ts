import { toSandboxError } from '../errors/convert.ts';
import type { Content } from '../generated/types.ts';
import { chunkReader } from '../streams/content.ts';

/** All that the shell machine needs of a machine. Paths are absolute. */
export interface Shell {
  run(script: string): PromiseLike<{ exitCode: number; stdout: string; stderr: string }>;
  read(path: string): PromiseLike<ReadableStream<Uint8Array> | null>;
  write(path: string, content: ReadableStream<Uint8Array>): PromiseLike<void>;
}

/** The only way in which text enters a script. */
export const quote = (...words: readonly string[]): string =>
  words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');

const errnos = {
  'No such file': 'ENOENT',
  'File exists': 'EEXIST',
  'Permission denied': 'EACCES',
  'Is a directory': 'EISDIR',
  'Not a directory': 'ENOTDIR',
  'No space left': 'ENOSPC',
};

/** Runs a fixed script on arguments, and gives what it printed. `action` completes "Cannot …". */
export async function tool(shell: Shell, action: string, script: string, ...args: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await shell.run(`LC_ALL=C ${quote('sh', '-ec', script, 'sandbay', ...args)}`);
  if (exitCode === 0) return stdout;
  const reason = stderr.trim().split(': ').at(-1) ?? '';
  const code = Object.entries(errnos).find(([text]) => reason.toLowerCase().startsWith(text.toLowerCase()))?.[1];
  throw toSandboxError(Object.assign(new Error(stderr.trim()), { code }), action);
}

export async function inScratch<T>(shell: Shell, work: (directory: string) => Promise<T>): Promise<T> {
  const directory = (await tool(shell, 'create a temporary directory', 'mktemp -d')).trim();
  try {
    return await work(directory);
  } finally {
    await shell.run(quote('rm', '-rf', directory));
  }
}

export function upload(shell: Shell, path: string, content: Content): PromiseLike<void> {
  const source = chunkReader(content);
  const stream = new ReadableStream<Uint8Array>({
    pull: (controller) => source.read().then((chunk) => (chunk ? controller.enqueue(chunk) : controller.close())),
    cancel: source.cancel,
  });
  return shell.write(path, stream);
}
