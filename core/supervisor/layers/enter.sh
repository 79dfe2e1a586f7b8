# Runs a script in the one mount namespace that has the sandbox's overlays, or in a new one if there is none.
# The script starts with the sandbox's directory as its first argument. With `lock`, it has the lock on its mounts.
# shellcheck disable=SC3013 # dash, bash and BusyBox all have `-ef`.
bwrap=$1 directory=$2 locking=$3 script=$4; shift 4
set -- /bin/sh -c "$script" sandbay-layers "$directory" "$PATH" "$@"
. ./programs.sh
cd "$directory/layers" || exit
[ "$locking" != lock ] || { exec 8>>lock && flock 8; } || exit
for side in jail escalated; do
  if ! { [ -s "$side.pid" ] && read -r pid <"$side.pid"; }; then continue; fi
  # Code in a jail can get that id, and make any mounts for itself. But it cannot leave its PID namespace.
  [ "/proc/$pid/ns/pid" -ef /proc/self/ns/pid ] || continue
  # Only there is this directory not empty, so a process that has the same id by chance is passed over.
  [ -e "/proc/$pid/root$directory/layers/merged/workspace" ] || continue
  [ "/proc/$pid/ns/user" -ef /proc/self/ns/user ] || exec nsenter -t "$pid" -m -U --preserve-credentials -- "$@"
  # shellcheck disable=SC2093 # The first that is alive serves.
  exec nsenter -t "$pid" -m -- "$@"
done
rm -f jail.pid escalated.pid
# Where root may mount, it has to stay root, for the view of the system that its jails get.
if unshare --mount --propagation slave /bin/sh -c : 2>/dev/null; then exec unshare --mount --propagation slave "$@"; fi
exec "$bwrap" --unshare-user --uid 0 --gid 0 --cap-add ALL --dev-bind / / --chdir / -- "$@"
