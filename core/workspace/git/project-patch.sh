# Writes to the directory `$2` the patch from the commit `$1` to the files as they stand. The index stays as it is.
set -eu
if ! git rev-parse -q --verify "$1" >/dev/null; then
  echo 'Sandbay did not copy or clone this project, so it does not know where that started.' >&2
  exit 1
fi
index=$(git rev-parse --git-path index)
# With its time, by which git knows which files to read again.
[ ! -f "$index" ] || cp -p "$index" "$2/index"
export GIT_INDEX_FILE="$2/index"
git add -A
git diff-index --cached --binary --full-index -M "$1" -- >"$2/patch"
