# Saves the checkpoint `$2`, prints `saved`, and goes back to `$1`. The file `$3` gets each repository's name
# after a slash, followed by the paths that were skipped in it.
. ./lock.sh
. ./checkpoints.sh

# Prints each path at which a file can be made without replacing anything, and the others to descriptor 3.
sort_out() {
  xargs -0 sh -c 'for path do
    [ -L "./$path" ] || [ ! -d "./$path" ] || rmdir "./$path" 2>/dev/null
    part=./$path out=1
    if [ -e "$part" ]; then out=3; fi
    while [ "$part" != . ]; do
      if [ -L "$part" ] || { [ -e "$part" ] && [ ! -d "$part" ]; }; then out=3; fi
      part=${part%/*}
    done
    printf "%s\0" "$path" >&$out
  done' sandbay
}

# git overwrites ignored files that are in its way. So it first only updates and deletes, refusing any file that
# changed after the checkpoint was saved, and then adds the files whose places are free.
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
  sort_out <"$scratch/added" >"$scratch/free" 3>>"$skipped"
  git checkout-index -z --stdin <"$scratch/free"
}

target=$1 undo=$2 skipped=$3
lock_session
each require_checkout
each require_checkpoint "$target"
each save_checkpoint "$undo"
echo saved
each put_back
