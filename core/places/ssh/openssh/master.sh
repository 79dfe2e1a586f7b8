# Runs OpenSSH's client until a line comes on stdin or the caller is gone, and then removes the folder `$1`.
folder=$1; shift
exec 3<&0
trap : TERM
ssh "$@" </dev/null 3<&- & client=$!
# The last bytes of a caller that has exited get a moment to leave.
{ read -r _ <&3 || sleep 1; kill "$client"; } >/dev/null 2>&1 & watcher=$!
wait "$client"
kill "$watcher" 2>/dev/null
rm -rf "$folder"
wait "$watcher" 2>/dev/null
