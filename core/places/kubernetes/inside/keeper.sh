# The pod's first process. It ends, and so frees what the pod holds, once no other process is there and the last use
# is long enough ago. `$DIRECTORY` is the sandbox's, and `$IDLE` is that time in seconds, or empty for never.
: "${DIRECTORY?}${IDLE?}"
command -v sleep >/dev/null || { echo 'There is no sleep on PATH.' >&2; exit 127; }
exec 2>/dev/null
# The volume is setgid for `fsGroup`, which every directory in it would inherit.
mkdir -p "${DIRECTORY%/*}" && chmod g-s "${DIRECTORY%/*}"
trap 'trap - EXIT; exit 143' TERM
# A pod that was deleted by force may still write. Each holds a lock on the volume, and file 8 bars the way in until
# then. Where the image or the volume has no `flock`, that fails at once.
if [ ! -e /proc/1/fd/9 ] && command exec 8</dev/null 9<"${DIRECTORY%/*/*}"; then flock 9 & wait $!; fi
exec 8<&-
# At the limit of processes a shell cannot fork, and exits. That must not end the pod.
trap 'exec /bin/sh -c "eval \"\$KEEPER\""' EXIT

is_alone() {
  set -- /proc/[0-9]*
  [ $# -eq 1 ]
}

# Hosts and callers stamp one of these. A look by `prune` stamps none.
is_overdue() {
  used=0
  for stamp in "$DIRECTORY" "$DIRECTORY/logs" "$DIRECTORY/sandbox.json"; do
    at=$(date -r "$stamp" +%s) && [ "$at" -gt "$used" ] && used=$at
  done
  # Until it has stamped this pod, a caller gets a minute for each step on its way in.
  [ "$used" -ge "$began" ] || [ "$quiet" -ge 60 ] || return
  [ $(($(date +%s) - used)) -ge "$IDLE" ]
}

began=$(date +%s) quiet=0
while :; do
  # A trap would wait for a command in the foreground.
  sleep 1 & wait $!
  is_alone || { quiet=0; continue; }
  if [ -n "$IDLE" ] && [ $((quiet += 1)) -ge 2 ] && is_overdue && is_alone; then break; fi
done
trap - EXIT
# The cluster keeps this in the pod's status.
echo "last used at $used" >/dev/termination-log
exit 0
