# If the base is a snapshot of a working tree, writes a pack of what it has beyond its parent to `$1`, and prints it.
# Given a patch in `$2`, it leaves out the large files that the patch does not need.
. ./prelude.sh

isolate
export GIT_DIR="$bare"
case $(git cat-file commit "$base") in *'<snapshot@sandbay.invalid>'*'Working tree') ;; *) exit 0 ;; esac
objects() { git rev-list --objects --no-object-names "$@" "$base^!"; }
make_directory "$scratch"
objects >"$scratch/wanted"
# A patch does not give the id of a file that only moves, or changes its mode.
if [ -n "$2" ] && ! grep -q -e '^similarity index 100%' -e '^old mode ' "$2"; then
  mv "$scratch/wanted" "$scratch/all"
  sed -n 's/^index \([0-9a-f]*\)[.][.].*/\1/p' "$2" >"$scratch/changed"
  objects --filter=blob:limit=1m >"$scratch/wanted"
  grep -Fxf "$scratch/changed" "$scratch/all" >>"$scratch/wanted" || [ $? -eq 1 ]
fi
git pack-objects -q --stdout <"$scratch/wanted" >"$1"
echo "$base"
