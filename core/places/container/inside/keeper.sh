# The container's main process. It stays for as long as any other is there, so an idle sandbox stops by itself.
# The first caller gets some seconds to come in.
command -v sleep >/dev/null || { echo 'There is no sleep on PATH.' >&2; exit 127; }
exec 2>/dev/null
trap '' HUP INT TERM
# At the limit of processes a shell cannot fork, and exits. That must not end the container.
trap 'exec /bin/sh -c "eval \"\$KEEPER\""' EXIT
patience=10
while :; do
  sleep 1
  [ ! -d /dev/shm/sandbay ] || patience=0
  set -- /proc/[0-9]*
  [ $# -gt 2 ] || [ $((patience -= 1)) -gt 0 ] || break
done
trap - EXIT
