# Runs OpenSSH's client until a line comes on stdin or the caller is gone, and then removes the folder `$1`.
folder=$1; shift
exec 3<&0
trap : TERM
ssh "$@" </dev/null 3<&- & client=$!
# The last bytes of a caller that has exited get a moment to leave.
# Before the login, a ProxyCommand may not be reading yet, so this script's whole group is ended.
{
  read -r _ <&3 || sleep 1
  if [ -S "$folder/control" ]; then kill "$client"; else kill -s TERM -- "-$$"; fi
} >/dev/null 2>&1 & watcher=$!
wait "$client"
# From here on, what the shell says would pass for the client's last words.
exec 2>/dev/null
# A shell that has only just forked still has the trap above, and would swallow a TERM.
kill -s KILL "$watcher"
rm -rf "$folder"
wait "$watcher"
