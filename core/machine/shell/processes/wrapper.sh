# Output passes through relays. When a background job outlasts the command, those are ended, which frees the
# channel, and readers that discard take their place, so that the job's next write neither blocks nor kills it.
# shellcheck disable=SC2094,SC2086 # It opens both ends of its pipes, and splits lists of pids.
: "${sandbay_id?}${sandbay_marker?}${sandbay_stdin?}${sandbay_in?}${sandbay_bare?}${sandbay_buffered?}"
: "${sandbay_keeper?}${sandbay_loader?}"
. ../mark.sh
sandbay_relay() { sandbay_mark "${sandbay_marker}_RELAY=$sandbay_id"; exec env "${sandbay_marker}_RELAY=$sandbay_id" cat; }
sandbay_sh=$(command -v sh) sandbay_setsid=$(command -v setsid)
sandbay_shell=$(command -v bash || command -v sh)
sandbay_pipes=$(LC_ALL=C mktemp -d) && LC_ALL=C mkfifo "$sandbay_pipes/out" "$sandbay_pipes/err" ||
  { printf '\036%s exit 3\n' "$sandbay_id" >&2; exit 1; }
(exec <"$sandbay_pipes/out"; sandbay_relay) & sandbay_out=$!
(exec <"$sandbay_pipes/err" >&2; sandbay_relay) & sandbay_err=$!
exec 3>"$sandbay_pipes/out" 4>"$sandbay_pipes/err" 5<"$sandbay_pipes/out" 6<"$sandbay_pipes/err"
exec 7>"$sandbay_pipes/remark" 8<"$sandbay_pipes/remark" >/dev/null 2>&1
rm -rf "$sandbay_pipes"

sandbay_start() {
  exec >&3 2>&7 3>&- 5<&- 6<&- 7>&-
  sandbay_mark "${sandbay_marker}_KEEPER=$sandbay_id"
  exec env ${sandbay_bare:+-i} "${sandbay_marker}_KEEPER=$sandbay_id" "$sandbay_sh" -c "$sandbay_keeper" sandbay \
    ${sandbay_setsid:+"$sandbay_setsid"} "$sandbay_sh" -c "$sandbay_loader" sandbay "$sandbay_shell" "$sandbay_in"
}
# An unnamed pipe, on which `/dev/stdin` can be opened. BusyBox's `cat` would lock it while waiting on a socket.
case $sandbay_stdin in
  none) (sandbay_start) ;;
  direct) dd bs=65536 3>&- 4>&- 5<&- 6<&- | sandbay_start ;;
  file) cat "$sandbay_in/in" 3>&- 4>&- 5<&- 6<&- | sandbay_start ;;
  parts) mkfifo "$sandbay_in/next"; exec 9<>"$sandbay_in/next"
    (exec 3>&- 4>&- 5<&- 6<&-
      while read -r part <&9 && [ "$part" != end ]; do cat "$sandbay_in/$part"; rm -f "$sandbay_in/$part"; done) | sandbay_start ;;
esac
exec 3>&- 4>&- 7>&- 8<&- 9>&- </dev/null
[ -z "$sandbay_in" ] || rm -rf "$sandbay_in"

# With buffered output the caller cannot see the end, so the script gives its relays a second and ends them.
sandbay_round=0 sandbay_left=${sandbay_buffered:+$sandbay_out $sandbay_err}
while set -- $sandbay_left; sandbay_left=; [ $# -gt 0 ]; do
  for sandbay_pid; do ! kill -0 "$sandbay_pid" || sandbay_left="$sandbay_left $sandbay_pid"; done
  [ -z "$sandbay_left" ] || { [ $((sandbay_round += 1)) -lt 50 ] || kill -s KILL $sandbay_left; sleep 0.02; }
done
wait "$sandbay_out" || { cat <&5 5<&- 6<&- & }
wait "$sandbay_err" || { cat <&6 5<&- 6<&- & }
exit 0
