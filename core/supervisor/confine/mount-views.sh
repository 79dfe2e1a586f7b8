# An overlay shows only what the user who mounted it may read. This user owns nothing.
mount=$1 setpriv=$2; cd "$3" || exit; shift 3
while [ "$1" != -- ]; do
  "$setpriv" --reuid 65533 --regid 65533 --clear-groups --no-new-privs --inh-caps +sys_admin --ambient-caps +sys_admin \
    "$mount" -nci -t overlay -o "ro,lowerdir=$1:empty" sandbay ".$1" || exit
  shift
done
shift; cd /; exec "$@"
