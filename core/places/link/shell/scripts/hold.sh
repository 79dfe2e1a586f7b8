# Starts a process that holds the variables that come on stdin. `$1` is its mark.
. ../../../../machine/shell/mark.sh
eval "$(cat)"
# Where nobody can read its variables, it writes them to each pipe that read-held.sh names. No file ever has them.
answer() {
  box=$(mktemp -d "/tmp/${1%%=*}.XXXXXX")
  trap 'rm -rf "$box"; exit' TERM
  trap '' HUP
  mkfifo "$box/ask"
  exec 8<>"$box/ask"
  echo held
  exec >/dev/null
  # shellcheck disable=SC2094 # The pipe is open by the time that it is removed.
  while read -r reply <&8; do { rm -f "$box/$reply"; env; echo end; } >"$box/$reply" 8>&- & done
}
hold() {
  cd / || exit
  sandbay_mark "$1"
  [ -r /proc/self/environ ] || ! PATH=$PATH:/usr/sbin command -v lsof >/dev/null || answer "$1"
  # shellcheck disable=SC2046 # It may be no word at all.
  exec $(command -v setsid) sh -c 'echo held; exec sleep 2147483647 >/dev/null'
}
# The substitution returns once the holder runs, and has let go of the channel.
[ "$( (exec </dev/null 2>/dev/null; hold "$1") &)" = held ]
