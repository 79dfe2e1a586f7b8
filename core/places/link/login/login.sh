# Runs watch.sh in a session of its own, which has no terminal to ask a question on. `sed` stops at the last line,
# though a job may hold the pipe open, and also when a question is asked without end. BusyBox's reads one line ahead.
: "${sandbay_watch?}${sandbay_again?}${shell?}"
# Files start a multiplexer unless they run inside one, and these lead to none of the user's.
[ -z "$sandbay_again" ] ||
  export SANDBAY_AGAIN="$sandbay_again" TERM="${TERM:-xterm}" TMUX=/dev/null,0,0 STY=sandbay ZELLIJ=0
setsid=$(command -v setsid) || set -m
$setsid sh -c "$sandbay_watch" sandbay "$shell" "$3" "${sandbay_again:+yes}" 2>/dev/null | sed -e "/^$1 over/q" -e 20000q
exit 0
