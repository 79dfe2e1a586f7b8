# Notes the sum of the local file `$1` as the caller wrote it.
. ./prelude.sh

note() {
  case $1 in "$directory"/*) ;; *) return ;; esac
  sum=$(git --git-dir="$private" hash-object --no-filters "$1")
  printf '%s\t%s\n' "$sum" "./${1#"$directory"/}" >>"$private/written"
}
isolate
each note "$1"
