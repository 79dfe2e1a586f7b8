import { createHash, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stateDirectory } from '../../support/caller/directories.ts';
import { hasExited, pidSpace } from '../../support/caller/pids.ts';
import { ignoring } from '../../support/errors/convert.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { internalsOf } from '../../workspace/internals.ts';

/** Several commands may serve one sandbox, and only one can hold each port. Its file has its pid, and what it said. */
export class Claim {
  readonly #path: string;

  constructor(sandbox: Sandbox, name: string) {
    const names = [pidSpace(), sandbox.id, internalsOf(sandbox).placement?.settings.nonce, name];
    this.#path = join(stateDirectory(), 'ports', createHash('sha256').update(names.join('\0')).digest('hex'));
  }

  /** What its holder said, if that lives. It is empty while the port is being opened. */
  async held(): Promise<string | undefined> {
    const [pid, notice = ''] = (await readFile(this.#path, 'utf8').catch(ignoring('ENOENT')))?.split('\n') ?? [];
    if (pid === undefined) return undefined;
    if (Number(pid) > 0 && !hasExited(Number(pid))) return notice;
    await this.release();
    return undefined;
  }

  /** Gives false if another was first. */
  async take(): Promise<boolean> {
    await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
    return this.#write('', (draft) => link(draft, this.#path).then(() => true, ignoring('EEXIST'))).then(Boolean);
  }

  say(notice: string): Promise<void> {
    return this.#write(notice, (draft) => rename(draft, this.#path));
  }

  release(): Promise<void> {
    return rm(this.#path, { force: true });
  }

  async #write<T>(notice: string, publish: (draft: string) => Promise<T>): Promise<T> {
    const draft = `${this.#path}.${randomUUID()}`;
    await writeFile(draft, `${process.pid}\n${notice}`);
    return publish(draft).finally(() => rm(draft, { force: true }));
  }
}
