# Path, size, owner, mode, and two times in UTC. BusyBox takes whole seconds, and a space for the `T`.
. ./prelude.sh

need "$1"
[ -z "$2" ] || { [ ! -p "$1" ] || refuse 'invalid argument, as it is a pipe'; complaint=$(dd if=/dev/null of="$1" bs=1 seek="$2" 2>&1) || refuse "$complaint"; }
[ -z "$3" ] || chown "$3" "$1"
[ -z "$4" ] || chmod "$4" "$1"
stamp() { TZ=UTC0 touch "$1" -d "$2" "$3" 2>/dev/null || TZ=UTC0 touch "$1" -d "$(echo "${2%.*}" | tr T ' ')" "$3"; }
[ -z "$5" ] || stamp -a "$5" "$1"
[ -z "$6" ] || stamp -m "$6" "$1"
