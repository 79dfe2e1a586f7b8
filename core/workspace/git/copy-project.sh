# The files are those of the snapshot while HEAD and the index are the project's, so changes stay uncommitted.
set -eu
bundle=$1 format=$2 files=$3 start=$4 head=$5 branch=$6 partial=$7
shift 7
git init -q --template= --object-format="$format"
[ $# -eq 0 ] || printf '%s\n' "$@" >.git/shallow
git bundle unbundle "$bundle" >/dev/null
rm "$bundle"
if [ -n "$partial" ]; then
  for pack in .git/objects/pack/*.pack; do : >"${pack%.pack}.promisor"; done
  git config extensions.partialClone sandbay-source
fi
git -c core.autocrlf=false read-tree --reset -u "$files"
if [ -n "$branch" ]; then
  git symbolic-ref HEAD "refs/heads/$branch"
  git update-ref HEAD "$head"
else
  git update-ref --no-deref HEAD "$head"
fi
git reset -q
git update-ref "$start" "$files"
