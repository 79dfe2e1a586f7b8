# Prints the commits that the bare copy holds, `shallow` if it lacks some of their history, and `started` if it has the start `$1`.
. ./prelude.sh

command -v git >/dev/null || { echo 'git is not installed in the sandbox. Install git on its machine, or add it to its image.' >&2; exit 1; }
isolate
make_directory "$state/tmp"
[ ! -s "$bare/shallow" ] && [ ! -f "$bare/partial" ] || echo shallow
[ ! -d "$bare/starts/$1" ] || echo started
[ ! -f "$bare/sandbay" ] || git --git-dir="$bare" for-each-ref --format='%(objectname)' refs/sandbay/v1/commits
