// macOS hides the variables of its own programs, and of any that has set its title. So there a mark is also the name
// of a file that a process holds open. ../../shell/mark.sh and marks.sh have the same in sh.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { openSync, unlinkSync } from 'node:fs';

/** Only here does a command's file count, since the host holds it too, for a moment and under another number. */
export const markDescriptor = 7;

const isMark = (entry: string): boolean => /^SANDBAY_(MARK|SETUP)_\w{1,40}=[\w-]{1,40}$/.test(entry);

/** The marks among these variables, as a file's name has them. A name is short, so the last ones go first. */
export function marksIn(env: Readonly<Record<string, string | undefined>>): string {
  const marks = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return marks.filter(isMark).reduceRight((kept, mark) => {
    const more = kept === '' ? mark : `${kept},${mark}`;
    return more.length > 220 ? kept : more;
  }, '');
}

/** Gives a descriptor. The file is removed at once, which leaves inheritance as the only way to get it. */
export function openMarks(kind: 'marks' | 'host', env: Readonly<Record<string, string | undefined>>): number {
  const path = `/tmp/sandbay-${kind},${marksIn(env)},${randomBytes(6).toString('hex')}`;
  const descriptor = openSync(path, 'wx', 0o400);
  unlinkSync(path);
  return descriptor;
}

function listOpenFiles(): Promise<string> {
  const args = ['-w', '-n', '-P', '-a', '-u', `${process.getuid?.()}`, '-d', '3-63', '-F', 'fn'];
  const options = { env: { PATH: `/usr/sbin:/usr/bin:${process.env.PATH}` }, maxBuffer: 2 ** 28 };
  return new Promise((resolve, reject) =>
    execFile('lsof', args, options, (error, stdout) =>
      // It fails where it finds nothing. The BSDs have no `lsof`, and hide no variables.
      error && error.code !== 1 && error.code !== 'ENOENT' ? reject(error) : resolve(stdout),
    ),
  );
}

/** For each pid, the marks that it holds, each as `name=value`. */
export async function heldMarks(): Promise<Map<number, string[]>> {
  const held = new Map<number, string[]>();
  let [pid, descriptor] = [0, 0];
  for (const line of (await listOpenFiles()).split('\n')) {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    if (line.startsWith('f')) descriptor = Number.parseInt(line.slice(1), 10);
    const [, kind, marks] = /^n.*\/sandbay-(marks|host),(.*),/.exec(line) ?? [];
    if (marks && (kind === 'host' || descriptor === markDescriptor)) held.set(pid, marks.split(','));
  }
  return held;
}
