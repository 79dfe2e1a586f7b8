# Starts every script. It takes six arguments and four for each repository, and leaves the rest to the script.
set -eu
# These come from ../step.ts.
: "${exit_lost?}${exit_occupied?}${exit_outside?}${exit_isDirectory?}${exit_lacking?}${exit_busy?}"
: "${exit_noCheckpoint?}${exit_updating?}${exit_noContent?}${patched_bytes?}${extras_bytes?}${left_out?}${setup_marker?}"
state=$1 name=$2 instance=$3 top=$4 scratch=$5 count=$6
shift 6
n=0
while [ "$n" -lt "$count" ]; do
  eval "repository_$n=\$1 key_$n=\$2 base_$n=\$3 bare_$n=\$4"
  shift 4
  n=$((n + 1))
done
session=$state/sessions/$name
lock= isolated= repository= key= base= bare=
# Some programs do not say why a write failed.
check_disk() {
  case $1 in 0 | 8?) return ;; esac
  df -Pk "$state" "$top" 2>/dev/null | awk '$2 > 0 && $4 < 64 { print "No space left on device"; exit }' >&2 || :
}
trap 'check_disk $?; [ ! -e "$scratch" ] || rm -rf "$scratch"; [ -z "$lock" ] || rm -f "$lock"' EXIT
trap 'exit 143' HUP INT TERM

use() {
  eval "repository=\$repository_$1 key=\$key_$1 base=\$base_$1 bare=\$bare_$1"
  directory=$top admin=$bare/worktrees/$name private=$session/$repository
  [ "$key" = . ] || directory=$top/$key
  # An update leaves the base here, since other callers still pass the one that they know.
  [ ! -f "$private/base" ] || ! is_this_session || read -r base <"$private/base"
}
# False once the session was closed, even if its id is in use again.
is_this_session() { [ -f "$session/$instance.id" ]; }
# No script sees half an update: the caller has ../update/recover.sh end it, and then runs the script again.
require_whole() { [ ! -d "$session/update" ] || [ -n "${finishes_update-}" ] || ! is_this_session || exit "$exit_updating"; }
require_whole
use 0
# Runs a function for each repository, number $n. Inside a condition, "set -e" would not hold for it.
each() {
  n=0
  while [ "$n" -lt "$count" ]; do
    (use "$n"; scratch=$scratch/$n; "$@")
    n=$((n + 1))
  done
}

# Most are there already, and a program costs a hundred times as much as a look.
make_directory() { [ -d "$1" ] || mkdir -p "$1"; }

# From here on, git takes no setting from the environment, the account or the machine.
isolate() {
  [ -z "$isolated" ] || return 0
  export LC_ALL=C
  # A word of a value may pass for a name, which does no harm.
  set -f
  for exported in $(export -p); do case $exported in GIT_*) unset "${exported%%[!A-Z0-9_]*}" ;; esac; done
  set +f
  unset XDG_CONFIG_HOME
  export HOME=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1 GIT_NO_REPLACE_OBJECTS=1
  export GIT_DEFAULT_REF_FORMAT=files
  isolated=yes
}

# Patches start from "base" with the files of its submodules in their place.
read_from() { from=$base; [ ! -f "$private/flat" ] || read -r from <"$private/flat"; }

# A session of format 1 is a worktree of the bare copy, and has no repository of its own.
is_worktree() { [ ! -f "$private/start" ] && [ -d "$admin" ]; }
has_entries() { [ -e "$1/.git" ] || { [ -d "$1" ] && [ -n "$(ls -A "$1" || echo unreadable)" ]; }; }
is_recorded() { [ -f "$session/session.json" ]; }
require_claim() { is_this_session || exit "$exit_lost"; }
require_checkout() {
  { is_recorded || [ -f "$session/setup.claim" ]; } && is_this_session || exit "$exit_lost"
  has_entries "$directory" || { printf %s "$key" >&2; exit "$exit_lost"; }
}
# Keeps Sandbay's state out of a repository that the root is in.
hide_state() { [ -s "$state/.gitignore" ] || echo '*' >"$state/.gitignore"; }
