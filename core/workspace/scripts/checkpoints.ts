import { locking } from './lock.ts';
import { exits } from './prelude.ts';
import { snapshot } from './snapshot.ts';

/**
 * Defines `read_checkpoint`, which sets `$saved` to the tree of `$1`, or to that of the session's start.
 * `load_checkpoint` follows a snapshot, and leaves out what a template's set-up wrote.
 */
export const loading: string = `
require_checkpoint() { [ -z "$1" ] || [ -s "$private/checkpoints/$1" ] || exit ${exits.noCheckpoint}; }
load_checkpoint() {
  saved=$from
  [ -n "$1" ] || return 0
  read_checkpoint "$1"
  without_setup "$saved"
  saved=$own
}
read_checkpoint() {
  saved=$from
  if [ -n "$1" ]; then read -r saved <"$private/checkpoints/$1"
  elif [ -s "$private/setup.changes" ]; then read -r saved <"$private/setup.tree"
  else return 0; fi
  # A path may have become local since, or too large.
  [ ! -s "$private/local" ] || forget_paths "$private/local" --pathspec-file-nul
  [ ! -s "$scratch/large" ] || forget_paths "$scratch/large" --no-pathspec-file-nul
}
forget_paths() {
  saved=$(
    export GIT_INDEX_FILE="$scratch/saved"
    # Away from the files, all of which git would read.
    mkdir -p "$scratch/empty" && cd "$scratch/empty" && git read-tree "$saved" &&
      git --literal-pathspecs reset -q "$from" --pathspec-from-file="$1" "$2" &&
      git write-tree
  )
}
`;

const saving = `
save_checkpoint() {
  require_checkout
  ${snapshot}
  keep_objects
  mkdir -p "$private/checkpoints"
  echo "$whole" >"$private/checkpoints/$1"
  sync "$private/checkpoints/$1" "$private/checkpoints" "$private"
}
`;

/** Saves the files as the checkpoint `$1`. */
export const checkpoint: string = `${locking}${saving}
lock_session
each save_checkpoint "$1"
`;

// Prints each path at which a file can be made without replacing anything, and the others to descriptor 3.
const sortOut = String.raw`
for path do
  [ -L "./$path" ] || [ ! -d "./$path" ] || rmdir "./$path" 2>/dev/null
  part=./$path out=1
  if [ -e "$part" ]; then out=3; fi
  while [ "$part" != . ]; do
    if [ -L "$part" ] || { [ -e "$part" ] && [ ! -d "$part" ]; }; then out=3; fi
    part=${'$'}{part%/*}
  done
  printf "%s\0" "$path" >&$out
done`;

/*
 * git overwrites ignored files that are in its way. So it first only updates and deletes, refusing any file that
 * changed after the checkpoint was saved, and then adds the files whose places are free.
 */
const putBack = String.raw`
put_back() {
  isolate
  cd "$directory"
  export GIT_DIR="$private" GIT_WORK_TREE=. GIT_INDEX_FILE="$scratch/target"
  read -r current <"$private/checkpoints/$undo"
  read_from
  rm -f "$scratch/large"
  read_checkpoint "$target"
  git diff-tree -r -z --name-only --diff-filter=A "$current" "$saved" >"$scratch/added"
  git read-tree "$saved"
  git update-index -z --force-remove --stdin <"$scratch/added"
  kept=$(git write-tree)
  git read-tree "$saved"
  (
    GIT_INDEX_FILE=$scratch/current
    cp -p "$private/index" "$GIT_INDEX_FILE"
    git read-tree --reset "$current"
    git update-index -q --ignore-submodules --refresh
    git read-tree -m -u "$current" "$kept"
  )
  printf '/%s\0' "$key" >>"$skipped"
  [ -s "$scratch/added" ] || return 0
  xargs -0 sh -c '${sortOut}' sandbay <"$scratch/added" >"$scratch/free" 3>>"$skipped"
  git checkout-index -z --stdin <"$scratch/free"
}
`;

/**
 * Saves the checkpoint `$2`, prints `saved`, and goes back to `$1`. The file `$3` gets each repository's name
 * after a slash, followed by the paths that were skipped in it.
 */
export const restore: string = `${locking}${loading}${saving}${putBack}
target=$1 undo=$2 skipped=$3
lock_session
each require_checkout
each require_checkpoint "$target"
each save_checkpoint "$undo"
echo saved
each put_back
`;
