import { newToken } from '../../../machine/shell/channel/records.ts';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';
import { destroyed } from '../../../support/errors/endings.ts';
import { attempt } from '../../../support/errors/result.ts';
import type { RemovalClaim } from '../../../support/seam/driver.ts';
import type { Line } from '../line.ts';
import { runRepeatable } from '../scripts.ts';
import { isCurrent } from './store-scripts.ts';

// The claims of `directory/removal.ts`, in sh. `$1` is the sandbox's directory, `$2` its nonce, and `$3` the claim.

const paths = `claims=\${1%/*}/.old-$2`;

/** Prints the seconds since the last use, by the machine's own clock. Nothing, if its `date` cannot tell. */
const claim = `${paths}
${isCurrent} || { echo gone; exit; }
umask 077; mkdir -p "$claims/$3"
if used=$(date -r "$1/sandbox.json" +%s 2>/dev/null); then echo $(($(date +%s) - used)); fi`;

const commit = `${paths}
if ${isCurrent}; then mv "$1" "$claims/$3/sandbox" || [ ! -d "$claims/$3" ] || [ ! -e "$1" ]; fi
[ ! -d "$claims/$3/sandbox" ] || echo won`;

const release = `${paths}; rmdir "$claims/$3" "$claims" 2>/dev/null || :`;

const use = `${paths}
if [ -d "$claims" ]; then
  for one in "$claims"/*; do rmdir "$one" 2>/dev/null || [ ! -d "$one" ] || ! ${isCurrent} || rmdir "$one"; done
  rmdir "$claims" 2>/dev/null || :
fi
if ${isCurrent}; then touch -c "$1/sandbox.json" 2>/dev/null || :; echo current; fi`;

export async function claimRemoval(line: Line, stored: StoredSandbox): Promise<Omit<RemovalClaim, 'endProcesses'>> {
  const { id, nonce } = stored.record;
  const args = [stored.directory, nonce, newToken()];
  const run = async (script: string): Promise<string> =>
    (await runRepeatable(line, { action: `remove sandbox "${id}"`, script, args })).trim();
  const answer = await run(claim);
  if (answer === 'gone') throw destroyed(id);
  let won = false;
  return {
    idleMs: /^-?\d+$/.test(answer) ? Math.max(0, Number(answer) * 1000) : undefined,
    commit: () =>
      attempt(async () => {
        won = (await run(commit)) === 'won';
        return won;
      }),
    release: () =>
      attempt(async () => {
        if (!won) await run(release);
      }),
  };
}

export async function noteUse(line: Line, { directory, record }: StoredSandbox): Promise<void> {
  const tool = { action: `open sandbox "${record.id}"`, script: use, args: [directory, record.nonce] };
  if (!(await runRepeatable(line, tool))) throw destroyed(record.id);
}
