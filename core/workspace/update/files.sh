# Plans what becomes of the files, and of what the private git directory knows of them.
. ../scripts/snapshot.sh
. ./trees.sh
. ./markers.sh
: "${plan=}${ground=}${new=}${old_files=}${new_files=}"

# Prints the snapshot `$1` as it is on the new base. What a template's set-up wrote yields to the source.
carry_files() (
  without_setup "$1"
  merged=$(merge "$ground" "$own" "$new_files" ${2:+"$2"})
  [ -s "$private/setup.changes" ] || { echo "$merged"; exit; }
  entries_between "$own" "$merged" >"$scratch/entries"
  overlay "$1" "$scratch/entries"
)

# A changed file in Git LFS is whole in a snapshot, and a pointer in the source, even if the two are the same.
match_pointers() {
  entries_between "$from" "$whole" >"$scratch/changed"
  among 1 "$scratch/incoming" "$scratch/changed" | sed -n 's/^100[^	]*	//p' >"$scratch/both"
  [ -s "$scratch/both" ] || return 0
  git read-tree "$new_files"
  (cd "$directory"; GIT_DIR=$private git hash-object --stdin-paths) <"$scratch/both" >"$scratch/sums"
  paste "$scratch/sums" "$scratch/both" >"$scratch/stored"
  entries_between "$whole" "$new_files" >"$scratch/changed"
  awk 'FILENAME == ARGV[1] { same[$0] = 1; next } substr($0, 8) in same' "$scratch/stored" "$scratch/changed" >"$scratch/entries"
  whole=$(overlay "$whole" "$scratch/entries")
}

# `list_paths FILTER` prints the paths that change in that way, less the local ones and those too large to merge.
list_paths() {
  paths_between -z --diff-filter="$1" "$whole" "$target" >"$scratch/paths"
  as_lines <"$scratch/paths" | awk 'FILENAME == ARGV[1] { spared[$0] = 1; next } !($0 in spared)' "$scratch/spared" -
}
stage() (
  mkdir -p "$2"
  cd "$2"
  git read-tree "$1"
  tr '\001\n' '\n\0' | GIT_DIR=$private git checkout-index -z --stdin
)
plan_files() {
  : >"$scratch/unmerged"
  : >>"$scratch/large"
  target=$(carry_files "$whole")
  paths_between -z "$old_files" "$new_files" | as_lines >"$plan/changed"
  { as_lines <"$scratch/unmerged"; [ ! -s "$scratch/large" ] || grep -Fxf "$scratch/large" "$plan/changed" || :; } >"$plan/conflicts"
  { cat "$scratch/large"; [ ! -f "$private/local" ] || as_lines <"$private/local"; } >"$scratch/spared"
  list_paths D >"$plan/removed"
  list_paths d >"$plan/written"
  list_paths a >"$scratch/replaced"
  stage "$whole" "$plan/was" <"$scratch/replaced"
  stage "$target" "$plan/files" <"$plan/written"
}

# Checkpoints move too, so that neither `restore` nor a patch since one undoes the source's commits.
carry_saved() {
  [ -s "$scratch/carried/$1" ] || carry_files "$1" agent >"$scratch/carried/$1"
  tee -a "$scratch/kept-trees" <"$scratch/carried/$1"
}
plan_saved() {
  mkdir -p "$scratch/carried" "$plan/private/checkpoints"
  : >"$scratch/kept-trees"
  for file in "$private/checkpoints"/* "$private/setup.tree"; do
    [ -s "$file" ] || continue
    read -r saved <"$file"
    carry_saved "$saved" >"$plan/private/${file#"$private/"}"
  done
  while read -r saved head_then published <&4; do
    saved=$(carry_saved "$saved")
    [ ! -f "$scratch/moved/$head_then" ] || read -r head_then <"$scratch/moved/$head_then"
    echo "$saved $head_then $published"
  done 4<"$scratch/handed" >"$plan/private/handed"
  if [ -s "$scratch/kept-trees" ]; then
    mkdir -p "$private/objects/pack"
    echo "^$new_files^{tree}" >>"$scratch/kept-trees"
    git pack-objects -q --revs --non-empty --window=0 "$private/objects/pack/pack" <"$scratch/kept-trees" >/dev/null
  fi
  # Work that was read is no news on another base, unless it conflicts.
  if [ "$tree" = "$(cat "$private/read" 2>/dev/null)" ] && [ ! -s "$plan/conflicts" ]; then
    (from=$new_files; without_setup "$target"; echo "$own") >"$plan/private/read"
  fi
}

# The kept index goes on knowing the files that stay as they are.
plan_base() {
  cp -p "$private/index" "$plan/private/index"
  GIT_INDEX_FILE=$plan/private/index git read-tree -i --reset "$new_files"
  echo "$new" >"$plan/private/base"
  echo "$new_files" >"$plan/private/HEAD"
  { echo "$base"; cat "$private/bases" 2>/dev/null || :; } >"$plan/private/bases"
  echo crlf >>"$plan/dropped"
  if [ "$new_files" = "$new" ]; then printf '%s\n' flat modules missing >>"$plan/dropped"
  else
    echo "$new_files" >"$plan/private/flat"
    cp "$scratch/new/modules" "$scratch/new/missing" "$plan/private/"
  fi
}
