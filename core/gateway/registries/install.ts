import { createHash } from 'node:crypto';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';

const mark = 'Written by Sandbay from your registry settings';

// Without isolation, only a HOME that lies in a sandbox's folder is known not to be a person's.
// The first line holds a digest, so what a program has added to a file stays until the settings change.
const script = `isolated=$1 mark=$2; shift 2
[ -n "$HOME" ] && { [ "$isolated" = true ] || [ -f "$HOME/../sandbox.json" ]; } || exit 0
while [ $# -gt 0 ]; do
  file=$HOME/$1 heading=$2 text=$3; shift 3
  if [ -e "$file" ] || [ -L "$file" ]; then
    [ -f "$file" ] && [ ! -L "$file" ] && IFS= read -r first <"$file" || continue
    case $first in "$heading") continue ;; *"$mark"*) ;; *) continue ;; esac
  fi
  mkdir -p "\${file%/*}" && printf '%s\\n%s' "$heading" "$text" >"$file" || exit
done`;

const lend = `while [ $# -gt 0 ]; do
  file=$HOME/$1 heading=$2 text=$3; shift 3
  [ -e "$file" ] || [ -L "$file" ] || { mkdir -p "\${file%/*}" && printf '%s\\n%s' "$heading" "$text" >"$file"; } || exit
done`;

// A file that a program has changed is no longer Sandbay's to remove.
const takeBack = `while [ $# -gt 0 ]; do
  file=$HOME/$1 heading=$2 text=$3; shift 3
  [ -f "$file" ] && [ "$(cat "$file")" = "$(printf '%s\\n%s' "$heading" "$text")" ] || continue
  rm -f "$file" || exit
done`;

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
  if (files.size > 0) await run(sandbox, script, [String(sandbox.capabilities.isolation), mark, ...triplesOf(files)]);
}

/** Has the files that a jail's HOME lacks there during `work`. If that fails, the sandbox goes with them. */
export async function withFiles<T>(sandbox: Sandbox, files: Files, work: () => Promise<T>): Promise<T> {
  if (files.size === 0) return work();
  const triples = triplesOf(files, ', for a template');
  await run(sandbox, lend, triples);
  const result = await work();
  await run(sandbox, takeBack, triples);
  return result;
}

async function run(sandbox: Sandbox, program: string, args: readonly string[]): Promise<void> {
  const argv = ['sh', '-c', program, 'sandbay', ...args];
  const { exitCode, stderr } = await unwrap(sandbox.exec(own({ argv })));
  if (exitCode === 0) return;
  throw new SandboxError(
    'Failed',
    `Cannot write your registry settings into the sandbox's HOME: ${JSON.stringify(stderr.trim())}`,
  );
}
