# Makes a sandbox's groups, and runs the rest of its arguments in the host's:
#
#   sandbay-TOKEN-RANDOM/   the limits and some headroom, for code that takes the host over
#     host/
#     limited/              the limits
#       commands/
#
# A process can mount the group that it is in, and then write to its files. So no limit is set on a group that has any.
# The host gets no path, only descriptors: 6 puts a process among the commands, and 7 counts the kills for memory.
#
# It takes the parent, or '' for the scope that it runs in; the start and the end of the group's name; a file in which to
# note the parent; the controllers; and settings such as limited/pids.max=64, up to `--`.
parent=$1 prefix=$2 suffix=$3 note=$4 controllers=$5; shift 5

fail() { echo "limits: $1" >&2; exit 1; }
put() { { echo "$2" >"$1"; } 2>/dev/null || fail "cannot write \"$2\" to $1"; }
# The kernel removes only a group that is empty.
remove() { command -p rmdir "$1/limited/commands" "$1/limited" "$1/host" "$1" 2>/dev/null; [ ! -d "$1" ]; }

enter() {
  command -p mkdir -p "$group/host" "$group/limited/commands" 2>/dev/null || fail "cannot make $group"
  put "$group/host/cgroup.procs" 0
  put "$parent/cgroup.subtree_control" "$controllers"
  put "$group/cgroup.subtree_control" "$controllers"
  put "$group/cgroup.max.descendants" 3
  while [ "$1" != -- ]; do
    case $1 in
      *.swap.max=*)
        if [ -e "$group/${1%%=*}" ]; then put "$group/${1%%=*}" "${1#*=}"
        elif { read -r _ && read -r _; } 2>/dev/null </proc/swaps; then fail 'the machine has swap, and its kernel does not account for it'
        fi ;;
      *) put "$group/${1%%=*}" "${1#*=}" ;;
    esac
    shift
  done
  shift
  exec 6>"$group/limited/commands/cgroup.procs"
  [ ! -e "$group/limited/memory.events" ] || exec 7<"$group/limited/memory.events"
  exec "$@"
}

scope=
if [ -z "$parent" ]; then
  while IFS= read -r line; do
    case $line in 0::*.scope) scope=/sys/fs/cgroup${line#0::} ;; esac
  done </proc/self/cgroup
  parent=${scope:-}
  [ -n "$parent" ] || fail 'systemd-run made no scope'
fi
group=$parent/$prefix$suffix
printf %s "$parent" >"$note" || exit
# systemd removes a scope once it is empty.
[ -z "$scope" ] || enter "$@"

for earlier in "$parent/$prefix"*; do [ ! -d "$earlier" ] || remove "$earlier"; done
# This shell stays outside, to remove the groups when the jail has ended by itself.
(enter "$@") &
exec 3<&-
wait
for _ in 1 2 3 4 5; do
  remove "$group" && break
  command -p sleep 1
done
