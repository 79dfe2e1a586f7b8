import { createHash } from 'node:crypto';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import script from './install.sh.ts';

const mark = 'Written by Sandbay from your registry settings';

type Files = ReadonlyMap<string, string>;

function headingOf(path: string, text: string, purpose: string): string {
  const digest = createHash('sha256').update(text).digest('hex').slice(0, 12);
  const words = `${mark}${purpose} (${digest}). Tokens stay outside.`;
  return path.endsWith('.xml') ? `<!-- ${words} -->` : `# ${words}`;
}

const triplesOf = (files: Files, purpose = ''): string[] =>
  [...files].flatMap(([path, text]) => [path, headingOf(path, text, purpose), text.replaceAll('\0', '')]);

/** Writes files into the sandbox's HOME. It replaces only those that it wrote itself. */
export async function installFiles(sandbox: Sandbox, files: Files): Promise<void> {
  if (files.size > 0) await run(sandbox, 'install', triplesOf(files));
}

/** Has the files that a jail's HOME lacks there during `work`. If that fails, the sandbox goes with them. */
export async function withFiles<T>(sandbox: Sandbox, files: Files, work: () => Promise<T>): Promise<T> {
  if (files.size === 0) return work();
  const triples = triplesOf(files, ', for a template');
  await run(sandbox, 'lend', triples);
  const result = await work();
  await run(sandbox, 'take_back', triples);
  return result;
}

async function run(sandbox: Sandbox, action: 'install' | 'lend' | 'take_back', args: readonly string[]): Promise<void> {
  const argv = ['sh', '-c', script, 'sandbay', action, mark, String(sandbox.capabilities.isolation), ...args];
  const { exitCode, stderr } = await unwrap(sandbox.exec(own({ argv })));
  if (exitCode === 0) return;
  throw new SandboxError(
    'Failed',
    `Cannot write your registry settings into the sandbox's HOME: ${JSON.stringify(stderr.trim())}`,
  );
}
