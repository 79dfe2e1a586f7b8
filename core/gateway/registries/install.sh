# `$1` is `install`, `lend` or `take_back`, and `$2` the mark. Each file follows as its path in HOME, heading and text.
action=$1 mark=$2 isolated=$3
shift 3
whole() { printf '%s\n%s' "$heading" "$text"; }
write() { mkdir -p "${file%/*}" && whole >"$file"; }
lend() { [ -e "$file" ] || [ -L "$file" ] || write; }
# The first line holds a digest, so what a program has added to a file stays until the settings change.
install() {
  # Without isolation, only a HOME that lies in a sandbox's folder is known not to be a person's.
  [ -n "$HOME" ] && { [ "$isolated" = true ] || [ -f "$HOME/../sandbox.json" ]; } || exit 0
  if [ -e "$file" ] || [ -L "$file" ]; then
    [ -f "$file" ] && [ ! -L "$file" ] && IFS= read -r first <"$file" || return 0
    case $first in "$heading") return 0 ;; *"$mark"*) ;; *) return 0 ;; esac
  fi
  write
}
# A file that a program has changed is no longer Sandbay's to remove.
take_back() { [ ! -f "$file" ] || [ "$(cat "$file")" != "$(whole)" ] || rm -f "$file"; }

while [ $# -gt 0 ]; do
  file=$HOME/$1 heading=$2 text=$3; shift 3
  "$action" || exit
done
