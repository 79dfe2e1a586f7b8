# Makes the checkouts, or prints the record of a caller that just has. With a set-up to come, it leaves a claim in
# place of the record. It prints another caller's claim as it refuses, unless that is the one known to have lapsed.
# The arguments after the fourth are those of `take_start`.
. ./discard.sh
. ./prune.sh
. ./record.sh
. ./ownership.sh
. ./worktree.sh

require_commit() {
  is_our_copy || exit "$exit_lacking"
  take_start "$@"
  [ -d "$start" ] || exit "$exit_lacking"
  for commit in $commits; do
    pin=refs/sandbay/v1/commits/$commit
    [ -f "$bare/$pin" ] || git --git-dir="$bare" show-ref -q --verify "$pin" || exit "$exit_lacking"
  done
}

record=$1 has_setup=$2 lapsed=$3 now=$4
shift 4
# The files of a prepared checkout come in a later step.
with_files=yes
[ "$has_setup" != prepared ] || with_files=
cd /
find_identity "$@"
isolate
lock_session
hide_state
prune "$now"
if is_recorded; then
  read_path directory
  if has_entries "$path"; then cat "$session/session.json"; exit; fi
elif [ -f "$session/setup.claim" ]; then
  claim=$(cat "$session/setup.claim")
  [ "$claim" = "$lapsed" ] || { printf %s "$claim"; exit "$exit_busy"; }
fi
each require_commit "$@"
[ ! -d "$session" ] || { discard; rm -rf "$scratch"; }
# Of two sessions that want one directory, the one that writes the first pointer has it.
if has_entries "$top" || [ -f "$top" ]; then exit "$exit_occupied"; fi
mkdir -p "$session"
: >"$session/$instance.id"
printf %s "$top" >"$session/directory.path"
printf %s "$directory/.git/sandbay" >"$session/pointer.path"
[ -d "$top" ] || : >"$session/directory.created"
mkdir -p "$directory/.git"
if ! is_mine=$(set -C; exec 3>"$directory/.git/sandbay"; echo yes; echo "$instance" >&3); then
  # A full disk is no rival. The session then stays, since only by it can the directory be cleared.
  if [ -n "$is_mine" ] || [ ! -e "$directory/.git/sandbay" ]; then exit 1; fi
  rm -rf "$session"
  exit "$exit_occupied"
fi
each add_worktree "$@"
printf '%s\n' "$record" >"$session/next.json"
printf '%s\n' "$record" >"$session/spare.json"
if [ -n "$has_setup" ]; then echo "$instance" >"$session/setup.claim"; else record; fi
