# Runs a command in a new network namespace that has loopback and the address given.
set -eu
# shellcheck disable=SC2016 # The inner shell expands these.
furnish='(PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && ip address add "$0/32" dev lo) && exec "$@"'
address=$1; shift
[ "$(id -u)" != 0 ] || exec unshare --net sh -c "$furnish" "$address" "$@"
exec unshare --map-root-user --net sh -c "$furnish" "$address" unshare --map-user="$(id -u)" --map-group="$(id -g)" "$@"
