# The container's main process. It stays for as long as any other is there, so an idle sandbox stops by itself.
# The first caller gets some seconds to come in.
trap '' HUP INT TERM
patience=10
while :; do
  sleep 1 || [ $? -gt 128 ] || exit
  [ ! -d /dev/shm/sandbay ] || patience=0
  set -- /proc/[0-9]*
  [ $# -gt 2 ] || [ $((patience -= 1)) -gt 0 ] || exit 0
done
