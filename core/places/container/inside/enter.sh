# Prepares the container, reports on it in lines of `door <kind> <text>`, and becomes the door to its host.
# Without Node it stays as the sign of a caller. Arguments: the sandbox's token and marker, `shell` to do without
# Node, the program that loads the host's file, that file, and the door's arguments.
token=$1 marker=$2 machine=$3 loader=$4 file=$5; shift 5
mkdir -p /dev/shm/sandbay || exit

# A volume is in no snapshot.
on_volume() {
  while read -r _ _ _ _ point _; do
    case $1/ in "$point"/*) return ;; esac
  done </proc/self/mountinfo
  false
}

if [ ! -d "/sandbay/logs/$token" ]; then
  ! on_volume /sandbay/workspace || { echo 'door volume'; exit; }
  # The logs of the sandbox that this is a copy of.
  for logs in /sandbay/logs/*; do [ "$logs" = "/sandbay/logs/$token" ] || rm -rf "$logs"; done
  mkdir -p /sandbay/workspace /sandbay/home /sandbay/tmp "/sandbay/logs/$token" 2>/dev/null ||
    { echo "door owner $(id -u):$(id -g)"; echo 'door denied'; exit; }
fi
[ -d /sandbay/workspace ] || { echo 'door rootless'; exit; }

[ "${HOME:-/}" != / ] && [ -w "$HOME" ] && ! on_volume "$HOME" || echo 'door home /sandbay/home'
[ -w "${TMPDIR:-/tmp}" ] && ! on_volume "${TMPDIR:-/tmp}" && echo "door tmp ${TMPDIR:-/tmp}" || echo 'door tmp /sandbay/tmp'
[ -x /bin/bash ] && echo 'door bash yes'
echo "door language $LANG"
for limit in memory cpu pids; do
  { read -r figure <"/sys/fs/cgroup/$limit.max"; } 2>/dev/null && echo "door $limit $figure"
done
account() {
  . ../../../machine/shell/account.sh
}
account door

if [ "$machine" != shell ] && command -v node >/dev/null; then
  [ -z "$NODE_OPTIONS" ] || echo "door options $NODE_OPTIONS"
  unset NODE_OPTIONS
  # The flag is explained in core/support/small-heap.ts.
  exec node --max-semi-space-size=1 -e "$loader" "$file" door "$@"
fi
echo 'door shell'
# The mark shows `prune` that the sandbox has a caller.
exec env "$marker=handle" /bin/sh -c 'read -r _'
