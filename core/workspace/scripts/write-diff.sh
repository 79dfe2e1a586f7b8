# Writes the diff of the path `$3` as one reads it, without the content of binary files.
. ./compare.sh

write() { nest; GIT_LITERAL_PATHSPECS=1 git -c core.quotePath=false diff-tree -r -M --patch "$from" "$tree" -- "$3" >>"$1"; }
each compare write "$@"
