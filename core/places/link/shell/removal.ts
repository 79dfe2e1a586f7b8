import { newToken } from '../../../machine/shell/channel/records.ts';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';
import { destroyed } from '../../../support/errors/endings.ts';
import { attempt } from '../../../support/errors/result.ts';
import type { RemovalClaim } from '../../../support/seam/driver.ts';
import type { Line } from '../line.ts';
import { runInStore } from './in-store.ts';
import script from './scripts/removal.sh.ts';

export async function claimRemoval(
  line: Line,
  stored: StoredSandbox,
): Promise<Omit<RemovalClaim, 'endProcesses' | 'isInUse'>> {
  const { id, nonce } = stored.record;
  const args = [stored.directory, nonce, newToken()];
  const run = async (step: 'claim' | 'commit' | 'release'): Promise<string> =>
    (await runInStore(line, { action: `remove sandbox "${id}"`, script, args: [...args, step] })).trim();
  const answer = await run('claim');
  if (answer === 'gone') throw destroyed(id);
  let won = false;
  return {
    idleMs: /^-?\d+$/.test(answer) ? Math.max(0, Number(answer) * 1000) : undefined,
    commit: () =>
      attempt(async () => {
        won = (await run('commit')) === 'won';
        return won;
      }),
    release: () =>
      attempt(async () => {
        if (!won) await run('release');
      }),
  };
}

export async function noteUse(line: Line, { directory, record }: StoredSandbox): Promise<void> {
  const tool = { action: `open sandbox "${record.id}"`, script, args: [directory, record.nonce, '', 'use'] };
  if (!(await runInStore(line, tool))) throw destroyed(record.id);
}
