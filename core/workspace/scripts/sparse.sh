# What a sparse checkout has put away counts as it stands in the agent's index, and git is told not to look for it.
. ./listings.sh

keep_sparse() {
  [ -f "$gitdir/info/sparse-checkout" ] || return 0
  require_index
  theirs --git-dir="$gitdir" --work-tree="$directory/$1" -C "$directory/$1" ls-files -t -s >"$scratch/raw"
  prefix=$1 awk 'sub(/^S /, "") && !/^160000/ {
    at = index($0, "\t"); if (substr($0, at + 1, 1) == "\"") at++
    print substr($0, 1, at) ENVIRON["prefix"] substr($0, at + 1)
  }' "$scratch/raw" >"$scratch/entries"
  rm -f "$scratch/spare"
  GIT_INDEX_FILE=$scratch/spare git update-index --index-info <"$scratch/entries"
  printf '%s\n' "$common/objects" >>"$scratch/objects/info/alternates"
  GIT_INDEX_FILE=$scratch/spare git diff-files --diff-filter=D >"$scratch/raw"
  sed 's/^:\([0-7]*\) [0-7]* \([0-9a-f]*\) [0-9a-f]* D/\1 \2/' "$scratch/raw" >"$scratch/entries"
  git update-index --index-info <"$scratch/entries"
  cut -f 2- "$scratch/entries" >>"$scratch/sparse"
  keep=
}
keep_sparse_module() { if locate "$directory/$2"; then keep_sparse "$2/"; fi; }
skip_sparse() { [ ! -s "$scratch/sparse" ] || git update-index --skip-worktree --stdin <"$scratch/sparse"; }
keep_all_sparse() {
  if locate_checkout; then keep_sparse ''; fi
  [ ! -s "$scratch/modules" ] || each_module keep_sparse_module "$scratch/modules"
  skip_sparse
}
