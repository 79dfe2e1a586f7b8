# Runs a program in the pod whose UID is `$1`. kubectl goes by a name, which may have passed to another pod.
[ "${SANDBAY_POD-}" = "$1" ] || { echo 'Another pod has taken its name.' >&2; exit 1; }
shift
# Without a HOME, commands get the sandbox's own, which is on the volume.
unset SANDBAY_POD HOME
exec "$@"
