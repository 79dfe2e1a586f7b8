# Prints the commits that the bare copy holds, `shallow` if it lacks some of their history, and `started` if it has the start `$1`.
# `$2` is the oldest git that will do.
. ./prelude.sh

command -v git >/dev/null || { echo 'git is not installed in the sandbox. Install git on its machine, or add it to its image.' >&2; exit 1; }
isolate
if [ ! -f "$bare/sandbay" ]; then
  version=$(git --version)
  version=${version#git version }
  minor=${version#*.}
  if [ $((${version%%.*} * 1000 + ${minor%%[!0-9]*})) -lt $((${2%.*} * 1000 + ${2#*.})) ]; then
    echo "git $version in the sandbox is too old. Install git $2 or later on its machine, or in its image." >&2
    exit 1
  fi
fi
make_directory "$state/tmp"
[ ! -s "$bare/shallow" ] && [ ! -f "$bare/partial" ] || echo shallow
[ ! -d "$bare/starts/$1" ] || echo started
[ ! -f "$bare/sandbay" ] || git --git-dir="$bare" for-each-ref --format='%(objectname)' refs/sandbay/v1/commits
