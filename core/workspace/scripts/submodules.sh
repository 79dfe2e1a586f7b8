# Patches treat a submodule as a plain directory, so that `git apply` takes them in a recursive clone.
# In the private git directory, `flat` names a commit of that shape, `modules` lists the submodules
# that are checked out and `missing` those that the source lacked, as "<commit> <path>" lines.
. ./prelude.sh

# `flatten COMMIT PREFIX` swaps each submodule in the index for its files, if `obtain COMMIT PATH` succeeds.
list() { git -c core.quotePath=false "$@"; }
graft() {
  git read-tree --prefix="$2/" "$1"
  printf '%s %s\n' "$1" "$2" >>"$scratch/modules"
  flatten "$1" "$2/"
}
flatten() (
  list ls-tree -r -d "$1" >"$scratch/tree"
  links=$(sed -n 's/^160000 commit //p' "$scratch/tree")
  [ -z "$links" ] || printf '%s\n' "$links" | while IFS='	' read -r commit path; do
    case $path in '"'*)
      printf 'The submodule %s has a quote, backslash or control character in its path. Rename it.\n' "$path" >&2
      exit 1
    esac
    git update-index --force-remove -- "$2$path"
    if obtain "$commit" "$2$path"; then graft "$commit" "$2$path"
    else printf '%s %s\n' "$commit" "$2$path" >>"$scratch/missing"; fi
  done
)
commit_index() {
  flat=$(git write-tree)
  flat=$(git -c user.name=Sandbay -c user.email=agent@sandbay.invalid commit-tree -m flat "$flat")
}
each_module() { while IFS= read -r line <&3; do "$1" "${line%% *}" "${line#* }"; done 3<"$2"; }
