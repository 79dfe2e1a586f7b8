# Writes the status and path of each changed file.
. ./compare.sh

list_large() { if git cat-file -e "$from:$1" 2>/dev/null; then printf 'M\0%s\0' "$1"; else printf 'A\0%s\0' "$1"; fi; }
write() { nest; { git diff-tree -r -M -z --name-status "$from" "$tree"; each_large list_large; } >>"$1"; }
each compare write "$@"
