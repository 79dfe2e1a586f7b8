import { lifetime } from './lifetime.ts';
import { exits } from './prelude.ts';
import { ownership } from './supply.ts';
import { addWorktree, findIdentity, starting } from './worktree.ts';

/** Succeeds if the session's files are there. It names a lost repository only if something else is left. */
export const verify: string = `has_entries "$top" || exit ${exits.lost}; each require_checkout`;

const requireCommit = `
require_commit() {
  is_our_copy || exit ${exits.lacking}
  take_start "$@"
  [ -d "$start" ] || exit ${exits.lacking}
  for commit in $commits; do
    pin=refs/sandbay/v1/commits/$commit
    [ -f "$bare/$pin" ] || git --git-dir="$bare" show-ref -q --verify "$pin" || exit ${exits.lacking}
  done
}
`;

// Of two sessions that want one directory, the one that writes the first pointer has it.
const claimDirectory = `
if has_entries "$top" || [ -f "$top" ]; then exit ${exits.occupied}; fi
mkdir -p "$session"
: >"$session/$instance.id"
printf %s "$top" >"$session/directory.path"
printf %s "$directory/.git/sandbay" >"$session/pointer.path"
[ -d "$top" ] || : >"$session/directory.created"
mkdir -p "$directory/.git"
(set -C; echo "$instance" >"$directory/.git/sandbay") || { rm -rf "$session"; exit ${exits.occupied}; }
`;

// Whatever turns up beside these later is new, also if it was unpacked or moved there with an old time.
const noteEarlier = `[ -f "$state/earlier" ] || (cd "\${state%/*}/"; printf '%s\\0' ./* ./.[!.]* ./..?*) >"$state/earlier"`;

// A record that outlasted the files in a power cut would make them read as emptied, so they are flushed first.
const record = `${noteEarlier}
sync -f "$state" "$top"; mv "$session/next.json" "$session/session.json"; sync "$session"`;

/**
 * Makes the checkouts, or prints the record of a caller that just has. With a set-up to come, it leaves a claim in
 * place of the record. It prints another caller's claim as it refuses, unless that is the one known to have lapsed.
 * The arguments after the fourth are those of `take_start`.
 */
export const create: string = String.raw`${lifetime}${ownership}${starting}${requireCommit}${addWorktree}
record=$1 has_setup=$2 lapsed=$3 now=$4
shift 4
# The files of a prepared checkout come in a later step.
with_files=-u
[ "$has_setup" != prepared ] || with_files=
cd /
${findIdentity}
isolate
lock_session
[ -s "$state/.gitignore" ] || echo '*' >"$state/.gitignore"
prune "$now"
if is_recorded; then
  read_path directory
  if has_entries "$path"; then cat "$session/session.json"; exit; fi
elif [ -f "$session/setup.claim" ]; then
  claim=$(cat "$session/setup.claim")
  [ "$claim" = "$lapsed" ] || { printf %s "$claim"; exit ${exits.busy}; }
fi
each require_commit "$@"
[ ! -d "$session" ] || { discard; rm -rf "$scratch"; }
${claimDirectory}
each add_worktree "$@"
printf '%s\n' "$record" >"$session/next.json"
printf '%s\n' "$record" >"$session/spare.json"
if [ -n "$has_setup" ]; then echo "$instance" >"$session/setup.claim"; else ${record}; fi
`;

export const requireClaim: string = `is_this_session || exit ${exits.lost}`;

/** Shows other callers that the set-up is still attended. `$1` differs each time. */
export const heartbeat: string = `${lifetime}
lock_session
${requireClaim}
echo "$instance $1" >"$session/setup.claim"
`;

// With `setup.done`, this tells later what was written after the set-up. A directory stands for all in it.
const noteUntracked = `
note_untracked() {
  cd "$directory" 2>/dev/null || return 0
  git --git-dir="$private" --work-tree=. ls-files -z --others --directory >"$private/setup.untracked"
}
`;

/** Ends the set-up: from here on the session exists. */
export const commit: string = `${lifetime}${noteUntracked}
lock_session
${requireClaim}
isolate
each note_untracked
: >"$session/setup.done"
${record}
rm "$session/setup.claim"
`;

/** Undoes an opening that failed, unless another caller has taken it over. */
export const abandon: string = `${lifetime}
lock_session
${requireClaim}
! is_recorded || exit 0
cd /
[ ! -f "$session/setup.claim" ] || : >"$session/directory.ours"
discard
`;
