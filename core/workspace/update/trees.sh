# Merges trees away from the checkout. `enter_workshop` follows a snapshot, and the rest follow that.
# A list of entries has "<mode> <id>\t<path>" lines, with paths in git's quoted form and mode 0 for a deletion.
. ../scripts/prelude.sh

enter_workshop() {
  format=sha1
  [ ${#base} -eq 40 ] || format=sha256
  unset GIT_WORK_TREE
  export GIT_DIR="$scratch/git" GIT_INDEX_FILE="$scratch/workshop.index"
  git init -q --bare --template= --object-format="$format"
  mkdir -p "$GIT_DIR/info" "$scratch/empty"
  echo '* -text -eol -filter -ident -working-tree-encoding -conflict-marker-size' >"$GIT_DIR/info/attributes"
  [ ! -s "$bare/shallow" ] || cp "$bare/shallow" "$GIT_DIR/"
  cd "$scratch/empty"
  export GIT_WORK_TREE=.
}

is_ancestor() { git merge-base --is-ancestor "$1" "$2" 2>/dev/null; }
paths_between() { git diff-tree -r --name-only "$@"; }
entries_between() {
  git diff-tree -r "$1" "$2" >"$scratch/between"
  sed 's/^:[0-7]* \([0-7]*\) [0-9a-f]* \([0-9a-f]*\) [A-Z]/\1 \2/' "$scratch/between"
}
# `among 1 PATHS ENTRIES` prints the entries whose paths are listed, and `among 0` the others.
among() { awk -F '\t' -v wanted="$1" 'FILENAME == ARGV[1] { listed[$0] = 1; next } ($2 in listed) == wanted' "$2" "$3"; }
# Prints the tree `$1` with the entries in the file `$2`.
overlay() {
  git read-tree "$1"
  git update-index --index-info <"$2"
  git write-tree
}

# `merge BASE AGENT SOURCE [WINNER]` prints the merged tree. If WINNER is `agent`, that side wins each conflict,
# and if it is `source`, that side's lines do. Otherwise both sides stay, between markers where they can, and
# `$scratch/unmerged` gets the paths, each ended by NUL. `git merge-tree` would need git 2.38.
merge() (
  rm -f "$GIT_INDEX_FILE"
  if git read-tree -i -m --aggressive "$1" "$2" "$3" 2>/dev/null && git write-tree 2>/dev/null; then exit; fi
  # git writes the files that the second side changes, and the agent's are most often fewer.
  case ${4-} in
    agent) first=$3 second=$2 winner=--theirs ;;
    source) first=$3 second=$2 winner=--ours ;;
    *) first=$2 second=$3 winner= ;;
  esac
  rm -rf "$scratch/merging" "$GIT_INDEX_FILE"
  mkdir "$scratch/merging"
  cd "$scratch/merging"
  git read-tree "$first"
  # git takes a missing file for an unchanged one, so it needs only the rules, and the files that a conflict may leave.
  git ls-files -z -- '*.gitattributes' >"$scratch/own"
  [ -n "$winner" ] || paths_between -z --diff-filter=d "$1" "$2" >>"$scratch/own"
  [ ! -s "$scratch/own" ] || git checkout-index -f -u -z --stdin <"$scratch/own"
  if env "GITHEAD_$2=agent" "GITHEAD_$3=source" git -c merge.directoryRenames=false -c merge.lfs.driver=false \
    merge-recursive ${winner:+"$winner"} "$1" -- "$first" "$second" >"$scratch/said" 2>&1; then git write-tree; exit
  elif [ $? -gt 1 ]; then cat "$scratch/said" >&2; exit 1; fi
  git ls-files -u >"$scratch/stages"
  git diff-files -z --name-only --diff-filter=U >"$scratch/open"
  git update-index --force-remove -z --stdin <"$scratch/open"
  if [ -n "$winner" ]; then sed -n 's/ 3	/	/p' "$scratch/stages" | git update-index --index-info
  else
    cp "$scratch/open" "$scratch/unmerged"
    git ls-files -z --others >"$scratch/left"
    git update-index --add --replace -z --stdin <"$scratch/left"
  fi
  git write-tree
)
