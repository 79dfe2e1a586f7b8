# Writes the patch, and prints what it leads from and to in each repository. On success it leaves its
# scratch directory, `$1.d`, to be removed with the patch, which spares a process.
. ./compare.sh

scratch=$1.d
# git apply passes over such a line.
name_large() { printf '%s %s\n' "$left_out" "$1"; }
write() {
  if [ -n "$2" ]; then echo "$from $tree"; else echo "$base $tree"; fi
  nest
  { each_large name_large; patch; } >>"$1"
}
each compare write "$@"
trap - EXIT
