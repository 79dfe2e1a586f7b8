# Logs in with the shell `$1` for at most `$2` seconds, and with `$3` interactively. No other process can lead the group `$$`.
. ./enter.sh

log_in() {
  if [ -n "$2" ]; then enter "$1" "/bin/sh -c 'eval \"\$SANDBAY_AGAIN\"'; exit"; return; fi
  # The hop is on stdin too, for csh and for a profile that ends in `exec another-shell`.
  case $1 in *csh) enter "$1" ;; *) echo "$hop" | "$1" -l -c "$hop" ;; esac
}
sleep "$2" >/dev/null & timer=$!
{ log_in "$1" "$3"; kill "$timer"; } &
wait "$timer" && late=yes
trap '' PIPE; echo; echo "$SANDBAY_CUE over"; echo
[ -z "$late" ] || kill -s KILL -- -$$ $!
# An interactive login's jobs are hung up on.
[ -z "$3" ] || kill -s HUP -- -$$
