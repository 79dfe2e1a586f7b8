# Runs a program in the pod whose UID is `$1`. kubectl goes by a name, which may have passed to another pod.
[ "${SANDBAY_POD-}" = "$1" ] || { echo 'Another pod has taken its name.' >&2; exit 1; }
shift
# The pod's first process has file 8 open while an earlier pod holds the volume.
sandbay_waited=0
while [ -e /proc/1/fd/8 ]; do
  [ $((sandbay_waited += 1)) -le 5 ] || {
    echo 'An earlier pod still holds the volume, as after a deletion by force. Try again once its node has ended it.' >&2
    exit 1
  }
  sleep 1
done
# Without a HOME, commands get the sandbox's own, which is on the volume.
unset SANDBAY_POD HOME
exec "$@"
