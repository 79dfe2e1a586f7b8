import { randomInt, randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateDirectory } from '../../support/caller/directories.ts';
import { hasExited, pidSpace } from '../../support/caller/pids.ts';
import { safeName } from '../../support/safe-name.ts';
import { refusal } from './site.ts';

const patienceMs = 30_000;

/**
 * Two at once in one working tree could each write over what the other has merged. So each leaves a mark,
 * `<state>/applying/<working tree>.<pid space>.<pid>.<random>`, and works only if it sees no other.
 */
export async function alone<T>(top: string, work: () => Promise<T>): Promise<T> {
  const directory = join(stateDirectory(), 'applying');
  const prefix = `${safeName(top)}.${pidSpace()}.`;
  const mark = `${prefix}${process.pid}.${randomUUID()}`;

  async function findRival(): Promise<number | undefined> {
    for (const name of (await readdir(directory)).filter((one) => one.startsWith(prefix) && one !== mark)) {
      const pid = Number.parseInt(name.slice(prefix.length), 10);
      if (!hasExited(pid)) return pid;
      await rm(join(directory, name), { force: true });
    }
    return undefined;
  }

  await mkdir(directory, { recursive: true, mode: 0o700 });
  const deadline = Date.now() + patienceMs;
  for (;;) {
    await writeFile(join(directory, mark), '');
    try {
      const rival = await findRival();
      if (rival === undefined) return await work();
      if (Date.now() > deadline)
        throw refusal('Unavailable', `process ${rival} is applying work in ${top}. Try again when it is done.`);
    } finally {
      await rm(join(directory, mark), { force: true });
    }
    // Two that saw each other come back at different times.
    await sleep(randomInt(10, 100));
  }
}
