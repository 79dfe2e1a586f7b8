import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startSshd } from '../../../core/places/ssh/fixtures/sshd.ts';
import { output } from '../processes.ts';
import { ids, paths } from '../workload.ts';
import type { Ground, StoredRecord } from './ground.ts';

export const namesIn = (directory: string): string[] => (existsSync(directory) ? readdirSync(directory) : []);

export const idsInStore = (): string[] => namesIn(paths.store).filter((name) => !name.startsWith('.'));

export function recordInStore(id: string): StoredRecord | undefined {
  const path = join(paths.store, id, 'sandbox.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

const rootOf = (id: string): string => join(paths.store, id, 'workspace');

/** The worker's own disk, which is also the far side of SSH. `node` is what a login finds there. */
export const startMachine = async (node: string): Promise<Ground> => ({
  sshd: await startSshd({ path: `${dirname(node)}:${process.env.PATH}` }),
  rootOf,
  recordOf: recordInStore,
  git: (...args) => output('git', '-C', join(rootOf(ids.sandbox), ids.session), ...args),
  holdings: idsInStore,
  clear() {},
});
