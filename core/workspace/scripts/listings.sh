# These print paths below the current directory. They spoil the index, so they are given a spare one.
. ./submodules.sh
. ./strictly.sh

enter() {
  sed "s/^/100644 $base	/" "$1" >"$scratch/entries"
  strictly git update-index --index-info <"$scratch/entries"
}

# git lists a nested repository as "path/", and looks inside only once the index has an entry there.
list_untracked() {
  while :; do
    strictly list ls-files --others --exclude-per-directory=.gitignore --exclude='.sandbay-*.tmp' "$@" >"$scratch/paths"
    sed -n 's|/\("*\)$|/.sandbay-nested.tmp\1|p' "$scratch/paths" >"$scratch/stand-ins"
    [ -s "$scratch/stand-ins" ] || break
    enter "$scratch/stand-ins"
  done
  cat "$scratch/paths"
}

# The files that the HEAD of the git directory $1 adds to the commit $2, and that are still there.
# Its refs are in $3. They are read by hand where that is simple, which spares a process and the agent's settings.
list_committed() {
  head=
  [ ! -f "$1/HEAD" ] || read -r head <"$1/HEAD" || :
  case $head in 'ref: '*) ref=$3/${head#ref: }; head=; [ ! -f "$ref" ] || read -r head <"$ref" || : ;; esac
  # A branch may have no commit yet, and a damaged repository must not hold the files back.
  case $head in '' | *[!0-9a-f]*) head=$(theirs --git-dir="$1" rev-parse -q --verify HEAD 2>/dev/null) || : ;; esac
  [ -n "$head" ] && [ "$head" != "$2" ] || return 0
  list diff-tree -r --diff-filter=AT "$2" "$head" >"$scratch/raw" 2>/dev/null || { [ ! -s "$scratch/raw" ]; return; }
  sed -e '/^:[0-7]* 160000/d' -e '/[	/"][.]sandbay-[^/]*[.]tmp"*$/d' -e 's/^[^	]*	//' "$scratch/raw" >"$scratch/paths"
  [ -s "$scratch/paths" ] || return 0
  rm -f "$GIT_INDEX_FILE"
  enter "$scratch/paths"
  strictly list diff-files --ignore-submodules=dirty >"$scratch/raw"
  sed -n 's/^:[0-7]* 1[02]0[^	]*	//p' "$scratch/raw"
}

# The same for the repository in the current directory, if it is still one. Only this reads its objects.
list_committed_here() (
  locate . || exit 0
  export GIT_ALTERNATE_OBJECT_DIRECTORIES="$common/objects"
  list_committed .git "$1" .git
)

# Adds to `present`. Inside a submodule, only its own ignore rules and its own HEAD count.
list_inside() (
  top=$(pwd -P)
  [ -d "./$2" ] || exit 0
  cd -P "./$2"
  [ "$PWD" = "$top/$2" ] || exit 0
  git read-tree "${1:---empty}"
  list_untracked >"$scratch/inside"
  [ -z "$1" ] || list_committed_here "$1" >>"$scratch/inside"
  while IFS= read -r path; do
    case $path in '"'*) printf '"%s/%s\n' "$2" "${path#?}" ;; *) printf '%s/%s\n' "$2" "$path" ;; esac
  done <"$scratch/inside" >>"$scratch/present"
)
list_inside_missing() { list_inside '' "$2"; }

# Writes ignore rules for the worktrees that lie in the checkout: each is a second copy of the project.
hide_worktree() {
  here=$(pwd -P)
  case $2 in "$here"/*) printf '%s\n' "${2#"$here"}/" | sed 's/[[*?\\]/\\&/g' >>"$scratch/worktrees" ;; esac
}

# What the agent committed is in, even if it is ignored.
list_more() {
  GIT_INDEX_FILE=$scratch/spare
  if [ -s "$scratch/nested" ] || [ -s "$scratch/replaced" ]; then
    cp -p "$scratch/index" "$scratch/spare"
    git update-index --force-remove --stdin <"$scratch/gone"
    : >"$scratch/worktrees"
    if locate_checkout; then each_worktree hide_worktree; fi
    list_untracked --exclude-from="$scratch/worktrees" >>"$scratch/present"
    if grep -q '[.]gitattributes"*$' "$scratch/paths"; then echo >"$scratch/attributes"; fi
  fi
  if is_worktree; then list_committed "$admin" "$base" "$bare"; else list_committed_here "$base"; fi >>"$scratch/present"
  [ ! -s "$scratch/modules" ] || each_module list_inside "$scratch/modules"
  [ ! -s "$scratch/missing" ] || each_module list_inside_missing "$scratch/missing"
  GIT_INDEX_FILE=$scratch/index
}
