# Defines `is_our_copy`. The file `sandbay` in a bare copy says for which sandbox and source it was made.
. ./prelude.sh

is_our_copy() {
  [ -f "$bare/sandbay" ] || return 1
  case $bare in "$state/repositories/$repository.git") return 0 ;; esac
  maker=$(cat "$bare/sandbay")
  [ "$maker" != "$repository $state" ] || return 0
  # In a copy of a sandbox, the path that it was made under leads here too.
  case $bare in "${state%/*}"/*) [ "${maker#"$repository "}" -ef "$state" ] ;; *) return 1 ;; esac
}
