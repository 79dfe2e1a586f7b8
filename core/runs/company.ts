import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stateDirectory } from '../support/caller/directories.ts';
import { hasExited, pidSpace } from '../support/caller/pids.ts';

/**
 * The processes of this machine that serve one sandbox, so that only the last to leave ends it. Each has a file
 * that is named for its pid. A process that cannot use the folder counts as alone.
 */
export class Company {
  readonly folder: string;

  /** `names` tell the sandbox from every other. */
  constructor(names: readonly string[]) {
    const hash = createHash('sha256').update(JSON.stringify([pidSpace(), ...names]));
    this.folder = join(stateDirectory(), 'visits', hash.digest('hex').slice(0, 32));
  }

  async join(): Promise<void> {
    const enter = async (): Promise<void> => {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await writeFile(join(this.folder, `${process.pid}`), '');
    };
    // Whoever left last may have removed the folder in between.
    await enter()
      .catch(enter)
      .catch(() => {});
  }

  /** Gives whether others stay. Each removes its file before it looks, so of two that leave at once, one is last. */
  async leave(): Promise<boolean> {
    try {
      await rm(join(this.folder, `${process.pid}`), { force: true });
      for (const pid of await readdir(this.folder)) {
        if (!hasExited(Number(pid))) return true;
        await rm(join(this.folder, pid), { force: true });
      }
      await rmdir(this.folder);
    } catch {
      // It is alone.
    }
    return false;
  }
}
