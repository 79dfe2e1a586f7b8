# `dd` only moves the position, which the next tool inherits.
. ./check-read.sh

exec <"$1"
[ "$2" = 0 ] || dd bs=1 skip="$2" count=0 2>/dev/null
case $3 in '') cat ;; 0) ;; *) head -c "$3" ;; esac
