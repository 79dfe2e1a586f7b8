# Defines `prune`, which removes the closed sessions that were read, and have expired by the time `$1`, in milliseconds.
: "${state?}"

read_expiry() {
  expiry=
  [ ! -f "$1/expiry" ] || read -r expiry <"$1/expiry" || :
  case $expiry in '' | *[!0-9]*) expiry=${1##*/}; expiry=${expiry%%.*} ;; esac
}
prune() {
  for kept in "$state/closed"/[0-9]*.*; do
    [ -s "$kept/patch" ] && [ ! -f "$kept/unread" ] && [ ! -d "$kept/stranded" ] || continue
    read_expiry "$kept"
    [ "$expiry" -gt "$1" ] || rm -rf "$kept" 2>/dev/null || :
  done
}
