import { destroyed } from '../../errors/endings.ts';
import { attempt } from '../../errors/result.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import type { PruneEntry, SandboxRecord, SandboxSummary } from '../../generated/types.ts';
import { markerName, markerPrefix } from '../../host/processes/tree.ts';
import { newToken } from '../../shell/channel/records.ts';
import { sweep, sweepArguments } from '../../shell/sweep.ts';
import { draftPrefix, parseRecord, recordText, untilUpdated, withChange } from '../directory/record.ts';
import { layOut, type StoredSandbox } from '../directory/store.ts';
import type { Line } from './line.ts';
import { environments, runRepeatable } from './scripts.ts';

/** Sets `$path` to `$1`, which may start with `~` or be relative to where scripts start. */
const expand = `case $1 in
  /*) path=$1 ;;
  '~' | '~/'*) path=\${HOME:?HOME is not set there, so give an absolute path}\${1#?} ;;
  '') case \${XDG_STATE_HOME-} in
    /*) path=$XDG_STATE_HOME/sandbay/sandboxes ;;
    *) path=\${HOME:?HOME is not set there, so give an absolute path}/.local/state/sandbay/sandboxes ;;
  esac ;;
  *) path=$PWD/$1 ;;
esac`;

const realPath = `real() { (cd -P "$1" && printf '%s\\0' "$PWD"); }`;

/** Whether the directory `$1` still holds the sandbox whose nonce is `$2`. */
export const isCurrent = 'grep -qsF "\\"$2\\"" "$1/sandbox.json"';

// Moving a namesake into the store is a rename, which fails if the id is taken. Moving it onto the id would nest it.
const create = `${expand}; ${realPath}
taken() { [ -e "$path/$1" ] || [ -L "$path/$1" ]; }
if taken "$2"; then printf 'taken\\0%s\\0' "$path/$2"; exit; fi
umask 077; staging=$path/.new-$3; trap 'rm -rf "$staging"' EXIT
mkdir -p "$staging/$2/home" "$staging/$2/tmp" \${4:+"$staging/$2/$4"}
printf %s "$5" >"$staging/$2/sandbox.json"
if mv -f "$staging/$2" "$path/"; then printf 'made\\0'; real "$path/$2"
else taken "$2"; printf 'taken\\0%s\\0' "$path/$2"; fi`;

/** The store's path, then the name, real path and record of each sandbox, or of the one named `$2`. */
const read = `${expand}; ${realPath}
printf '%s\\0' "$path"
[ -e "$path" ] || exit 0
ls "$path/." >/dev/null
if [ -n "$2" ]; then set -- "$path/$2"; else set -- "$path"/*; fi
for one; do
  if [ -e "$one/sandbox.json" ] && record=$(tr '\\000' '?' <"$one/sandbox.json" || :) && [ -x "$one" ]; then
    printf '%s\\0' "\${one##*/}"; real "$one" || printf '\\0'; printf '%s\\0' "$record"
  fi
done`;

const liveMarks = String.raw`${environments} | sed -n 's/^\(${markerPrefix}[0-9a-f]*\)=.*/\1/p' | sort -u`;

/** Replaces the record with `$3` if its printable ASCII is still `$2`, by the drafts that `draftPrefix` explains. */
const write = `[ -d "$1" ] || exit 0
umask 077; draft=$1/${draftPrefix}$4-$$; trap 'rm -f "$draft"' EXIT
printf %s "$3" >"$draft"
for other in "$1"/${draftPrefix}*; do [ "$other" = "$draft" ] || rm -f "$other"; done
[ "$(tr -cd ' -~' <"$1/sandbox.json")" = "$2" ] || exit 0
if mv -f "$draft" "$1/sandbox.json"; then echo written; else [ ! -e "$draft" ]; fi`;

// The id is free as soon as the move is done. Tools such as Go leave directories that their owner may not write to.
// The second sweep ends a host that a resume started meanwhile, which has lost its socket or its files.
const end = `sweep() { (shift 5; ${sweep}\n) >/dev/null; }
sweep "$@"
trash=
if [ -n "$4" ] && ${isCurrent}; then
  trash=\${1%/*}/.old-$5
  mv "$1" "$trash" || [ ! -e "$1" ]
fi
sockets=/tmp/sandbay-$(id -u)/$3
rm -rf "$sockets" 2>/dev/null || rm -rf "$sockets"
sweep "$@"
if [ -n "$trash" ]; then
  rm -rf "$trash" 2>/dev/null || { chmod -R u+rwx "$trash" 2>/dev/null || :; rm -rf "$trash"; }
fi`;

/** The outcome and path of each directory that a killed create or destroy left over `$2` minutes ago. */
const leftovers = `${expand}
for one in "$path"/.new-????????-????-????-????-???????????? "$path"/.old-????????-????-????-????-????????????; do
  [ -d "$one" ] && [ ! -L "$one" ] && [ ! -e "$path/.locks/\${one##*/.???-}" ] || continue
  [ -n "$(find "$one" -prune -mmin "+$2")" ] || continue
  chmod -R u+rwx "$one" 2>/dev/null || :
  if rm -rf "$one" 2>/dev/null; then printf 'removed %s\\0' "$one"; else printf 'failed %s\\0' "$one"; fi
done`;

const decode = (directory: string, text: string): SandboxRecord =>
  parseRecord(Buffer.from(text), `${directory}/sandbox.json`);

interface Found {
  readonly store: string;
  readonly stored: StoredSandbox | undefined;
  /** The record as the machine's shell reads it. */
  readonly text: string | undefined;
}

/** The sandboxes in a directory of another machine, laid out as on this one. Each call is one script. */
export class RemoteStore {
  readonly #line: Line;
  readonly #directory: string;

  constructor(line: Line, directory: string | undefined) {
    this.#line = line;
    this.#directory = directory ?? '';
  }

  async existingRoot(root: string, signal: AbortSignal | undefined): Promise<string> {
    const script = `${expand}; ${realPath}; ls -d "$path/." >/dev/null; real "$path"`;
    const action = `use ${root} as \`root\``;
    return (await runRepeatable(this.#line, { action, script, args: [root], signal })).slice(0, -1);
  }

  /** It cannot be aborted, since only its answer tells what there is to remove. */
  async create(record: SandboxRecord): Promise<StoredSandbox> {
    const { id, nonce, root } = record;
    const args = [this.#directory, id, nonce, root === undefined ? 'workspace' : '', recordText(record)];
    const action = `create a sandbox in ${this.#directory || 'the account’s state directory'}`;
    const [outcome, path = ''] = (await runRepeatable(this.#line, { action, script: create, args })).split('\0');
    if (outcome === 'made') return layOut(path, record);
    // The link may have dropped after a first attempt had made it.
    const found = await this.find(id).catch(() => undefined);
    if (found?.stored?.record.nonce === nonce) return found.stored;
    throw new SandboxError('AlreadyExists', `${path} already exists. Resume it, or choose another id.`);
  }

  async find(id: string, signal?: AbortSignal): Promise<Found> {
    const tool = { action: `read sandbox "${id}"`, script: read, args: [this.#directory, id], signal };
    const [store = '', , directory, text] = (await runRepeatable(this.#line, tool)).split('\0');
    const stored = directory && text !== undefined ? layOut(directory, decode(directory, text)) : undefined;
    // The ids differ where file names ignore case, and in a directory that someone copied.
    return { store, text, stored: stored?.record.id === id ? stored : undefined };
  }

  async list(provider: string, signal: AbortSignal | undefined): Promise<SandboxSummary[]> {
    const script = `${liveMarks}; printf '\\0'\n${read}`;
    const tool = { action: 'list the sandboxes', script, args: [this.#directory, ''], signal };
    const [marks = '', , ...fields] = (await runRepeatable(this.#line, tool)).split('\0');
    const summaries: SandboxSummary[] = [];
    for (let index = 0; index + 3 < fields.length; index += 3) {
      const [id = '', directory = '', text = ''] = fields.slice(index, index + 3);
      const record = await attempt(() => decode(directory, text));
      if (record.isErr()) summaries.push({ id, status: 'unreadable' });
      else if (record.value.id === id && record.value.provider === provider) {
        const { root, token } = layOut(directory, record.value);
        const status = marks.includes(markerName(token)) ? 'running' : 'stopped';
        const { prepared, createdAt } = record.value;
        summaries.push({ id, status: prepared ? status : 'preparing', root, createdAt });
      }
    }
    return summaries.sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  async isRunning({ token }: StoredSandbox, signal: AbortSignal | undefined): Promise<boolean> {
    const tool = { action: 'list the processes', script: liveMarks, args: [], signal };
    return (await runRepeatable(this.#line, tool)).includes(markerName(token));
  }

  async clearLeftovers(ageMs: number, signal: AbortSignal | undefined): Promise<PruneEntry[]> {
    const args = [this.#directory, Math.ceil(ageMs / 60_000)];
    const printed = await runRepeatable(this.#line, { action: 'clear the leftovers', script: leftovers, args, signal });
    return [...printed.matchAll(/(removed|failed) ([^\0]+)/g)].map(([, outcome, name = '']) => ({
      kind: 'leftover',
      name,
      outcome: outcome === 'removed' ? outcome : 'failed',
    }));
  }

  update({ directory, record }: StoredSandbox, change: Partial<SandboxRecord>): Promise<SandboxRecord> {
    return untilUpdated(async () => {
      const { stored, text = '' } = await this.find(record.id);
      if (stored?.record.nonce !== record.nonce || stored.directory !== directory) throw destroyed(record.id);
      const changed = withChange(stored.record, change);
      const args = [directory, text.replaceAll(/[^ -~]/g, ''), recordText(changed), newToken()];
      const written = await runRepeatable(this.#line, { action: `update sandbox "${record.id}"`, script: write, args });
      return written ? changed : undefined;
    });
  }

  /** Ends the processes that the sandbox's mark proves, and for `destroy` removes its directory. */
  async end({ directory, record, token }: StoredSandbox, how: 'stop' | 'destroy'): Promise<void> {
    const args = [directory, record.nonce, token, how === 'destroy' ? 'yes' : '', record.nonce];
    const action = `${how} sandbox "${record.id}"`;
    await runRepeatable(this.#line, { action, script: end, args: [...args, ...sweepArguments(markerName(token))] });
  }
}
