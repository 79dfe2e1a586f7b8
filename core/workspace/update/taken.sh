# The source may have taken an earlier state of the agent's work, which the agent has changed since. Merged from the
# old base, the two would conflict, or what the agent has undone would come back. So `find_ground` moves the start
# of the merge on, file by file, to the latest such state: `$ground` for the files, and `$commit_ground` for commits,
# which have submodules as links. Each file in `$scratch/taken` has the entries of one state, and is named for
# its turn and for what the agent's HEAD was then.
. ./trees.sh
: "${old=}${new=}${old_files=}${new_files=}${head=}"

as_files() {
  entries_between "$old" "$1" >"$scratch/changed"
  sed '/^160000 /d' "$scratch/changed" >"$scratch/entries"
  overlay "$old_files" "$scratch/entries"
}
take() {
  turn=$((turn + 1))
  ground=$(overlay "$ground" "$scratch/found")
  awk -F '\t' 'FILENAME == ARGV[1] { sub(/^[^ ]* /, ""); module[$0 "/"] = 1; next }
    { for (one in module) if (index($2, one) == 1 || index($2, "\"" one) == 1) next; print }' \
    "$scratch/new/modules" "$scratch/found" >"$scratch/taken/$turn.$1"
  commit_ground=$(overlay "$commit_ground" "$scratch/taken/$turn.$1")
  : >"$scratch/handed"
}

# The commit `$1` is in the new history, so whatever became of its changes there was meant.
take_commit() {
  fork=$(git merge-base "$old" "$1") || return 0
  [ "$fork" != "$1" ] || return 0
  state_then=$(merge "$fork" "$1" "$old" agent)
  state_then=$(as_files "$state_then")
  entries_between "$old_files" "$state_then" >"$scratch/found"
  take "$2"
}

# Of the tree `$1`, the source has taken each file that it would not be changed by, as after a squash.
# `$2` is what HEAD was then, and `$3` is set if the tree was handed over.
take_contained() {
  entries_between "$ground" "$1" >"$scratch/changed"
  among 1 "$scratch/incoming" "$scratch/changed" >"$scratch/both"
  [ -s "$scratch/both" ] || return 0
  merged=$(merge "$ground" "$1" "$new_files" agent)
  { paths_between "$merged" "$new_files"; paths_between --diff-filter=AD "$1" "$new_files"; } >"$scratch/lacking"
  among 0 "$scratch/lacking" "$scratch/both" >"$scratch/found"
  among 1 "$scratch/lacking" "$scratch/both" >"$scratch/doubtful"
  [ -z "${3-}" ] || [ ! -s "$scratch/doubtful" ] || list_reworked "$1" >>"$scratch/found"
  [ ! -s "$scratch/found" ] || take "$2"
}

# Whoever takes work may touch it up before committing it. Such a file lacks none of the agent's changes apart from
# those that it rewrites, and it adds more than half of the text that the agent added.
list_reworked() {
  merged=$(merge "$ground" "$1" "$new_files" source)
  { paths_between "$merged" "$new_files"; paths_between --diff-filter=AD "$1" "$new_files"; } >"$scratch/lacking"
  among 0 "$scratch/lacking" "$scratch/doubtful" >"$scratch/rewritten"
  [ -s "$scratch/rewritten" ] || return 0
  git diff-tree -r -U0 --no-prefix "$ground" "$new_files" >"$scratch/source.diff"
  git diff-tree -r -U0 --no-prefix "$ground" "$1" >"$scratch/agent.diff"
  awk -F '\t' 'FILENAME == ARGV[1] { entry[$2] = $0; next }
    /^diff --git / { path = ""; next }
    path == "" { if (/^[+][+][+] /) path = substr($1, 5); next }
    !/^[+]/ || !(path in entry) { next }
    FILENAME == ARGV[2] { added[path, $0]++; next }
    { balance[path] += (added[path, $0]-- > 0 ? 1 : -1) * length($0) }
    END { for (path in balance) if (balance[path] > 0) print entry[path] }
  ' "$scratch/rewritten" "$scratch/source.diff" "$scratch/agent.diff"
}

# Leaves in `$scratch/handed` those of the states that were handed over which the source may still take.
find_ground() {
  ground=$old_files commit_ground=$old turn=100000
  mkdir "$scratch/taken"
  paths_between "$old_files" "$new_files" >"$scratch/incoming"
  if [ -n "$head" ]; then
    if shared=$(git merge-base "$head" "$new"); then take_commit "$shared" "$shared"; fi
    commits=$(git rev-list --reverse --topo-order "$head" "^$old" "^$new")
    for commit in $commits; do
      state_then=$(as_files "$commit")
      take_contained "$state_then" "$commit"
    done
  fi
  : >"$scratch/handed"
  [ -s "$private/handed" ] || return 0
  tail -n 20 "$private/handed" >"$scratch/states"
  while read -r handed head_then published <&4; do
    git cat-file -e "$head_then" 2>/dev/null || head_then=$old
    if [ -n "$published" ] && is_ancestor "$published" "$new"; then take_commit "$published" "$head_then"
    else
      take_contained "$handed" "$head_then" handed
      echo "$handed $head_then $published" >>"$scratch/handed"
    fi
  done 4<"$scratch/states"
}
