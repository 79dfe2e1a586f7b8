# `read_checkpoint` sets `$saved` to the tree of `$1`, or to that of the session's start.
# `load_checkpoint` follows a snapshot, and leaves out what a template's set-up wrote.
. ./snapshot.sh

require_checkpoint() { [ -z "$1" ] || [ -s "$private/checkpoints/$1" ] || exit "$exit_noCheckpoint"; }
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

save_checkpoint() {
  require_checkout
  snapshot
  keep_objects
  make_directory "$private/checkpoints"
  echo "$whole" >"$private/checkpoints/$1"
  sync "$private/checkpoints/$1" "$private/checkpoints" "$private"
}
