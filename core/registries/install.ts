import { createHash } from 'node:crypto';
import { own } from '../approvals/own.ts';
import { unwrap } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Sandbox } from '../generated/types.ts';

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

function headingOf(path: string, text: string): string {
  const words = `${mark} (${createHash('sha256').update(text).digest('hex').slice(0, 12)}). Tokens stay outside.`;
  return path.endsWith('.xml') ? `<!-- ${words} -->` : `# ${words}`;
}

/** Writes files into the sandbox's HOME. It replaces only those that it wrote itself. */
export async function installFiles(sandbox: Sandbox, files: ReadonlyMap<string, string>): Promise<void> {
  if (files.size === 0) return;
  const triples = [...files].flatMap(([path, text]) => [path, headingOf(path, text), text.replaceAll('\0', '')]);
  const argv = ['sh', '-c', script, 'sandbay', String(sandbox.capabilities.isolation), mark, ...triples];
  const { exitCode, stderr } = await unwrap(sandbox.exec(own({ argv })));
  if (exitCode === 0) return;
  throw new SandboxError(
    'Failed',
    `Cannot write your registry settings into the sandbox's HOME: ${JSON.stringify(stderr.trim())}`,
  );
}
