/** Exit codes by which a script names its failure. Any other but 0 is a failed step. */
export const exits = { lost: 80, occupied: 81, outside: 82, isDirectory: 83 } as const;

/** Starts every script. It takes six arguments, and leaves the rest to the script. */
export const prelude: string = String.raw`
set -eu
state=$1 name=$2 repository=$3 directory=$4 base=$5 scratch=$6
shift 6
bare=$state/repositories/$repository.git
admin=$bare/worktrees/$name
session=$state/sessions/$name
private=$session/$repository
lock=
trap 'rm -rf "$scratch"; [ -z "$lock" ] || rm -f "$lock"' EXIT
trap 'exit 143' HUP INT TERM

# From here on, git takes no setting from the environment, the account or the machine.
isolate() {
  unset XDG_CONFIG_HOME $(env | sed -n 's/^\(GIT_[A-Z0-9_]*\)=.*/\1/p')
  export HOME=/dev/null LC_ALL=C GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1 GIT_NO_REPLACE_OBJECTS=1
}

has_entries() { [ -e "$1/.git" ] || { [ -d "$1" ] && [ -n "$(ls -A "$1" || echo unreadable)" ]; }; }
is_recorded() { [ -f "$session/session.json" ]; }
# False once the session was closed, and opened anew in another directory or at another commit.
is_this_checkout() { [ -f "$private/base-$base" ] && [ "$(cat "$session/directory")" = "$directory" ]; }
is_present() { is_recorded && is_this_checkout && has_entries "$directory"; }
require_checkout() { is_present || exit ${exits.lost}; }

# One open or close of a session at a time. A lock whose process is gone is taken over.
lock_session() {
  tries=0
  until ln -s $$ "$session.lock" 2>/dev/null; do
    tries=$((tries + 1))
    [ $tries -lt 3000 ] || { echo "cannot take $session.lock" >&2; exit 1; }
    if owner=$(readlink "$session.lock") && ! kill -0 "$owner" 2>/dev/null; then
      [ "$(readlink "$session.lock")" != "$owner" ] || rm -f "$session.lock"
    else
      [ -w "$state/sessions" ] || { echo "cannot write to $state/sessions" >&2; exit 1; }
      sleep 0.1
    fi
  done
  lock=$session.lock
}
`;
