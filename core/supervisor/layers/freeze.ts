import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { requireBubblewrap } from '../confine/availability.ts';
import { ancestorsOf } from '../confine/paths.ts';
import { writablePaths } from '../confine/walls.ts';
import { acquire } from '../copies/locks.ts';
import type { Pause } from '../copies/pause.ts';
import type { StoredSandbox } from '../store/store.ts';
import { type LayeredFolder, layeredFolders, layersOf } from './claims.ts';
import script from './freeze.sh.ts';
import { amongOverlays } from './namespace.ts';
import { shareable } from './shareable.ts';

/** A folder that gets more has them merged into one. */
const mostLayers = 8;

const read = (path: string): string => readFileSync(path, 'utf8');

/** How many PID namespaces a process is in. */
const depthOf = (pid: number): number => /^NSpid:.*/m.exec(read(`/proc/${pid}/status`))?.[0].split('\t').length ?? 0;

/** A watch does not keep a mount busy, but would end with it. */
const watchesFiles = (pid: number): boolean =>
  readdirSync(`/proc/${pid}/fdinfo`).some((name) => read(`/proc/${pid}/fdinfo/${name}`).includes('inotify wd:'));

/** Whether the jail holds nothing but its init and its host, which would not notice another mount. */
function isIdle({ processes }: Pause): boolean {
  try {
    const own = depthOf(process.pid);
    const jailed = processes.filter(({ pid }) => depthOf(pid) > own);
    return jailed.length <= 2 && !jailed.some(({ pid }) => watchesFiles(pid));
  } catch {
    return false;
  }
}

const layerId = (): string => randomBytes(8).toString('hex');

async function freezeFolder(sandbox: StoredSandbox, folder: LayeredFolder, lock: number, pause?: Pause): Promise<void> {
  const bubblewrap = requireBubblewrap(writablePaths(sandbox));
  const shared = await shareable(bubblewrap, sandbox, folder);
  if (shared.length === 0 || (pause && !(await pause.isUnbroken()))) return;
  const above = new Set(shared.flatMap((path) => ancestorsOf(`/${path}`).reverse()).map((path) => path.slice(1)));
  const words = [folder, `${mostLayers}`, layerId(), layerId(), `${above.size}`, ...above, ...shared];
  const [program = '', ...args] = amongOverlays(bubblewrap, sandbox.directory, script, words);
  // It finishes even if the caller is killed, and keeps the pause and the lock until then.
  const child = spawn(program, args, {
    env: { LC_ALL: 'C' },
    cwd: '/',
    detached: true,
    stdio: ['ignore', pause?.hold ?? 'ignore', 'pipe', lock],
  });
  const [[code], complaint] = await Promise.all([once(child, 'exit'), child.stderr ? text(child.stderr) : '']);
  if (code === 0) return;
  const kind = /No space left|quota exceeded/.test(complaint) ? 'LimitExceeded' : 'Failed';
  const reason = complaint.trim().slice(0, 2000) || 'it was killed';
  throw new SandboxError(
    kind,
    `Cannot make a layer of sandbox "${sandbox.record.id}", whose files are kept: ${reason}`,
  );
}

/**
 * Turns a sandbox's large ignored directories and caches into layers, by renaming them. Without `pause` it must be
 * stopped. Where it is busy nothing is done, and a copy then gets those files as its own.
 */
export async function freeze(sandbox: StoredSandbox, pause?: Pause): Promise<void> {
  if (pause && !isIdle(pause)) return;
  const lock = await open(join(layersOf(sandbox.directory), 'lock'), 'a', 0o600);
  try {
    // No jail starts meanwhile. One that was paused as it started has the lock, and would never give it up.
    if (!(await acquire(lock, 'ifFree', undefined)) || (pause && !(await pause.isUnbroken()))) return;
    for (const folder of layeredFolders) await freezeFolder(sandbox, folder, lock.fd, pause);
  } finally {
    await lock.close();
  }
}
