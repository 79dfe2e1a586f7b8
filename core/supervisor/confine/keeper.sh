# The jail dies with its parent, so this shell is that, not the caller. It bears the sandbox's mark where
# nothing inside can remove it, and keeps the mark from the jail's init, which the host would wait for.
# It writes the walls' marks itself, since of callers that race to start a jail only one gets this far.
# Where a wall can be lost, it becomes their guard.
marker=$1 file=$2 marks=$3 node=$4 guard=$5; shift 5
printf %s "$marks" >"$file" || exit
(unset "$marker"; exec "$@") &
exec 3<&-
[ "$marks" = '[]' ] || exec "$node" "$guard" guard "$file" $!
wait
