/*
 * Patches treat a submodule as a plain directory, so that `git apply` takes them in a recursive clone.
 * In the private git directory, `flat` names a commit of that shape, `modules` lists the submodules
 * that are checked out and `missing` those that the source lacked, as "<commit> <path>" lines.
 */

/** `flatten COMMIT PREFIX` swaps each submodule in the index for its files, if `obtain COMMIT PATH` succeeds. */
export const flatten: string = `
list() { git -c core.quotePath=false "$@"; }
graft() {
  git read-tree --prefix="$2/" "$1"
  printf '%s %s\\n' "$1" "$2" >>"$scratch/modules"
  flatten "$1" "$2/"
}
flatten() (
  list ls-tree -r -d "$1" >"$scratch/tree"
  links=$(sed -n 's/^160000 commit //p' "$scratch/tree")
  [ -z "$links" ] || printf '%s\\n' "$links" | while IFS='\t' read -r commit path; do
    case $path in '"'*)
      printf 'The submodule %s has a quote, backslash or control character in its path. Rename it.\\n' "$path" >&2
      exit 1
    esac
    git update-index --force-remove -- "$2$path"
    if obtain "$commit" "$2$path"; then graft "$commit" "$2$path"
    else printf '%s %s\\n' "$commit" "$2$path" >>"$scratch/missing"; fi
  done
)
commit_index() {
  flat=$(git write-tree)
  flat=$(git -c user.name=Sandbay -c user.email=agent@sandbay.invalid commit-tree -m flat "$flat")
}
each_module() { while IFS= read -r line <&3; do "$1" "\${line%% *}" "\${line#* }"; done 3<"$2"; }
`;

/** Follows the checkout of `base`. Makes a repository of each submodule whose commit the bare copy has. */
export const checkOutSubmodules: string = `
${flatten}
obtain() { git cat-file -e "$1" 2>/dev/null; }
check_out() (
  mkdir -p "$directory/$2"
  cd "$directory/$2"
  initialize
  echo "$1" >.git/HEAD
  git read-tree --reset $with_files "$1"
)
(
  mkdir -p "$scratch"
  cd "$directory"
  export GIT_DIR="$private" GIT_WORK_TREE=.
  flatten "$base" ''
  flat=$base
  if [ -f "$scratch/modules" ] || [ -f "$scratch/missing" ]; then
    commit_index
    echo "$flat" >"$private/flat"
    : >>"$scratch/modules"
    : >>"$scratch/missing"
    mv "$scratch/modules" "$scratch/missing" "$private/"
  fi
  # With HEAD at the index's own tree, git status has nothing to compare there.
  echo "$flat" >"$private/HEAD"
)
[ ! -s "$private/modules" ] || each_module check_out "$private/modules"
`;

/** A missing submodule that the agent has fetched is compared with its recorded commit, like any other. */
export const graftFetched: string = String.raw`
obtain() {
  [ -e "./$2/.git" ] || return
  git cat-file -e "$1" 2>/dev/null && return
  theirs --git-dir="./$2/.git" cat-file -e "$1" 2>/dev/null || return
  printf '%s\n' "--shallow $1" "$1" | theirs --git-dir="./$2/.git" pack-objects -q --revs --stdout >"$scratch/pack" || exit
  GIT_OBJECT_DIRECTORY=$private/objects git index-pack --stdin <"$scratch/pack" >/dev/null || exit
}
graft_fetched() {
  if obtain "$1" "$2"; then graft "$1" "$2"; keep=
  else printf '%s %s\n' "$1" "$2" >>"$scratch/missing"; fi
}
if [ -f "$private/flat" ]; then
  cp "$private/modules" "$scratch/modules"
  [ ! -s "$private/missing" ] || require_index
  each_module graft_fetched "$private/missing"
  [ -n "$keep" ] || { commit_index; from=$flat; }
fi
`;

/** Adds to `present`. Inside a submodule, only its own ignore rules and its own HEAD count. */
export const listInSubmodules: string = String.raw`
list_inside() (
  top=$(pwd -P)
  [ -d "./$2" ] || exit 0
  cd -P "./$2"
  [ "$PWD" = "$top/$2" ] || exit 0
  git read-tree "${'$'}{1:---empty}"
  list_untracked >"$scratch/inside"
  [ -z "$1" ] || list_committed_here "$1" >>"$scratch/inside"
  while IFS= read -r path; do
    case $path in '"'*) printf '"%s/%s\n' "$2" "${'$'}{path#?}" ;; *) printf '%s/%s\n' "$2" "$path" ;; esac
  done <"$scratch/inside" >>"$scratch/present"
)
[ ! -s "$scratch/modules" ] || each_module list_inside "$scratch/modules"
list_inside_missing() { list_inside '' "$2"; }
[ ! -s "$scratch/missing" ] || each_module list_inside_missing "$scratch/missing"
`;
