# A session's directory without `session.json` is half made or half removed, and the next `open` discards it.
#   <instance>.id    says which opening this is
#   directory.path   the working directory; directory.created if it was missing before
#   pointer.path     a file in its first `.git` that names the instance, and so shows that the files there are this session's
#   directory.ours   they are, even once that file is gone
#   spare.json       a copy of the record, for when that is damaged
#   setup.claim      the instance and the latest heartbeat of a caller that is running the set-up
#   setup.done       its modification time is when the set-up or the adoption ended
#   update/          an update that is not finished; updated and updated.* have what callers are yet to be told
# In each repository's private git directory:
#   base, bases      after an update only: the base, and the earlier ones, latest first
#   trunk            while the base is a published branch: the last base that came from the source
#   conflicts        the files that the last update could not merge
#   handed           what was published or applied, as "<tree> <the agent's HEAD> <published commit>" lines
#   written          the sums of the local files as the caller wrote them, as "<id>\t./<path>" lines
#   setup.untracked  the untracked paths at that time, ignored or not, each ended by NUL
#   setup.tree       after a template only: the files at that time; setup.changes has its raw diff from the base
. ./lock.sh

read_path() { path=$(cat "$session/$1.path" 2>/dev/null || :; echo .); path=${path%.}; }
end_setup() (
  read -r owner _ <"$session/setup.claim" || exit 0
  set +eu -- "$setup_marker$owner=1" TERM 20
  . ../../machine/shell/sweep.sh
)
empty() { find . ! -name . -prune -exec rm -rf {} +; }
# A session that adopted its files in place leaves a link to them as well: see ../template/adopt.sh.
remove_directory() {
  adopted=
  [ ! -L "$path" ] || adopted=$(readlink "$path")
  case $adopted in
    prepared-*) rm "$path"; rmdir "${path%/*}/$adopted"; [ -f "$session/directory.created" ] || mkdir "$path" ;;
    *) [ ! -f "$session/directory.created" ] || rmdir "$path" ;;
  esac
}
retire_worktree() { ! is_worktree || { mkdir -p "$scratch"; mv "$admin" "$scratch/retired"; }; }

discard() {
  rm -f "$session/session.json"
  [ ! -f "$session/setup.claim" ] || end_setup >/dev/null
  read_path pointer
  pointer=$(cat "$path" 2>/dev/null) || :
  case $pointer in "gitdir: "*"/worktrees/$name") : >"$session/directory.ours" ;; esac
  [ ! -f "$session/$pointer.id" ] || : >"$session/directory.ours"
  read_path directory
  if [ -d "$path" ]; then
    # A pointer that was cut short is empty.
    if [ -f "$session/directory.ours" ] || [ -z "$(find "$path/" ! -type d ! '(' -size 0 '(' -name .git -o -path '*/.git/sandbay' ')' ')' 2>&1)" ]; then
      # Some tools make their directories read-only.
      (cd "$path"; empty 2>/dev/null || { find . -type d -exec chmod u+rwx {} ';'; empty; })
      remove_directory
    fi
  fi
  # Moved rather than removed, since git fails when it meets half a worktree.
  each retire_worktree
  make_directory "$scratch"
  mv "$session" "$scratch/session"
}
