import { markerName } from '../../../machine/host/processes/tree.ts';
import { newToken } from '../../../machine/shell/channel/records.ts';
import { sweepArguments } from '../../../machine/shell/sweep.ts';
import {
  isDamage,
  jailSign,
  parseRecord,
  recordText,
  summaryOf,
  untilUpdated,
  withChange,
} from '../../../supervisor/store/record.ts';
import { layOut, type StoredSandbox } from '../../../supervisor/store/store.ts';
import { destroyed } from '../../../support/errors/endings.ts';
import { attempt } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { PruneEntry, SandboxRecord, SandboxSummary } from '../../../support/generated/types.ts';
import type { Line } from '../line.ts';
import { runInStore } from './in-store.ts';
import create from './scripts/create.sh.ts';
import end from './scripts/end.sh.ts';
import leftovers from './scripts/leftovers.sh.ts';
import list from './scripts/list.sh.ts';
import liveMarks from './scripts/live-marks.sh.ts';
import prelude from './scripts/prelude.sh.ts';
import read from './scripts/read.sh.ts';
import write from './scripts/write.sh.ts';

const readSpare = String.raw`tr '\000' '?' <"$1/$spare_name"`;

/** Gives a sandbox that has lost its record, and was no jail, a working directory. The user's own have neither folder. */
const readyToAdopt = `if [ ! -e "$1/$2" ] && { [ -d "$1/home" ] || [ -d "$1/tmp" ]; }; then umask 077; mkdir -p "$1/workspace"; echo ready; fi`;

interface Found {
  readonly store: string;
  readonly stored: StoredSandbox | undefined;
  /** The record as the machine's shell reads it. */
  readonly text: string | undefined;
}

/** The sandboxes in a directory of another machine, laid out as on this one. Each call is one script. */
export class ShellStore {
  readonly #line: Line;
  readonly #directory: string;

  constructor(line: Line, directory: string | undefined) {
    this.#line = line;
    this.#directory = directory ?? '';
  }

  async existingRoot(root: string, signal: AbortSignal | undefined): Promise<string> {
    const script = `${prelude}expand "$1"; ls -d "$path/." >/dev/null; real "$path"`;
    const action = `use ${root} as \`root\``;
    return (await runInStore(this.#line, { action, script, args: [root], signal })).slice(0, -1);
  }

  /** It cannot be aborted, since only its answer tells what there is to remove. */
  async create(record: SandboxRecord): Promise<StoredSandbox> {
    const { id, nonce, root } = record;
    const args = [this.#directory, id, nonce, root === undefined ? 'workspace' : '', recordText(record)];
    const action = `create a sandbox in ${this.#directory || 'the account’s state directory'}`;
    const [outcome, path = ''] = (await runInStore(this.#line, { action, script: create, args })).split('\0');
    if (outcome === 'made') return layOut(path, record);
    // The link may have dropped after a first attempt had made it.
    const found = await this.find(id).catch(() => undefined);
    if (found?.stored?.record.nonce === nonce) return found.stored;
    throw new SandboxError('AlreadyExists', `${path} already exists. Resume it, or choose another id.`);
  }

  /** A sandbox whose record and spare are both lost gets the record `adopted`, if that is given. */
  async find(id: string, signal?: AbortSignal, adopted?: SandboxRecord): Promise<Found> {
    const tool = { action: `read sandbox "${id}"`, script: read, args: [this.#directory, id], signal };
    const [store = '', , directory, text] = (await runInStore(this.#line, tool)).split('\0');
    if (!directory || text === undefined) return { store, text, stored: undefined };
    const record = await attempt(() => this.#decode(directory, text));
    if (record.isErr()) {
      const ready = { action: `mend sandbox "${id}"`, script: readyToAdopt, args: [directory, jailSign], signal };
      if (!adopted || !isDamage(record.error) || !(await runInStore(this.#line, ready))) throw record.error;
      await this.#replace(directory, text, adopted);
      return this.find(id, signal);
    }
    // The ids differ where file names ignore case, and in a directory that someone copied.
    return { store, text, stored: record.value.id === id ? layOut(directory, record.value) : undefined };
  }

  async list(provider: string, signal: AbortSignal | undefined): Promise<SandboxSummary[]> {
    const tool = { action: 'list the sandboxes', script: list, args: [this.#directory, ''], signal };
    const [marks = '', , ...fields] = (await runInStore(this.#line, tool)).split('\0');
    const summaries: SandboxSummary[] = [];
    for (let index = 0; index + 4 < fields.length; index += 4) {
      const [id = '', directory = '', text = '', seconds = ''] = fields.slice(index, index + 4);
      const record = await attempt(() => this.#decode(directory, text));
      if (record.isErr()) summaries.push({ id, status: 'unreadable' });
      else if (record.value.id === id && record.value.provider === provider) {
        const { root, token } = layOut(directory, record.value);
        const usedMs = Number(seconds) * 1000 || undefined;
        summaries.push(summaryOf(record.value, root, marks.includes(markerName(token)), usedMs));
      }
    }
    return summaries.sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  async isRunning({ token }: StoredSandbox, signal: AbortSignal | undefined): Promise<boolean> {
    const tool = { action: 'list the processes', script: liveMarks, args: [], signal };
    return (await runInStore(this.#line, tool)).includes(markerName(token));
  }

  async clearLeftovers(ageMs: number, signal: AbortSignal | undefined): Promise<PruneEntry[]> {
    const args = [this.#directory, Math.ceil(ageMs / 60_000)];
    const printed = await runInStore(this.#line, { action: 'clear the leftovers', script: leftovers, args, signal });
    return [...printed.matchAll(/(removed|failed) ([^\0]+)/g)].map(([, outcome, name = '']) => ({
      kind: 'leftover',
      name,
      outcome: outcome === 'removed' ? outcome : 'failed',
    }));
  }

  update({ directory, record, root }: StoredSandbox, change: Partial<SandboxRecord>): Promise<SandboxRecord> {
    return untilUpdated(async () => {
      const { stored, text = '' } = await this.find(record.id);
      if (stored?.record.nonce !== record.nonce || stored.directory !== directory) throw destroyed(record.id);
      const changed = withChange(stored.record, change);
      // What its template has made must not be lost once the record says that it is there.
      return (await this.#replace(directory, text, changed, change.prepared ? root : '')) ? changed : undefined;
    });
  }

  /** Gives `false` if the record is no longer `text`. */
  async #replace(directory: string, text: string, record: SandboxRecord, flushFirst = ''): Promise<boolean> {
    const args = [directory, text.replaceAll(/[^ -~]/g, ''), recordText(record), newToken(), flushFirst];
    return (await runInStore(this.#line, { action: `update sandbox "${record.id}"`, script: write, args })) !== '';
  }

  #decode(directory: string, text: string): Promise<SandboxRecord> {
    const tool = { action: `read ${directory}`, script: readSpare, args: [directory] };
    const spare = async (): Promise<Uint8Array> => Buffer.from(await runInStore(this.#line, tool));
    return parseRecord(Buffer.from(text), `${directory}/sandbox.json`, spare);
  }

  /** Ends the processes that the sandbox's mark proves, and for `destroy` removes its directory. */
  async end({ directory, record, token }: StoredSandbox, how: 'stop' | 'destroy'): Promise<void> {
    const args = [directory, record.nonce, token, how === 'destroy' ? 'yes' : '', record.nonce];
    const action = `${how} sandbox "${record.id}"`;
    await runInStore(this.#line, { action, script: end, args: [...args, ...sweepArguments(markerName(token))] });
  }
}
