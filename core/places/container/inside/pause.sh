# Stops every process of the sandbox until stdin ends, which it also does if the caller is killed. The engine's own
# pause needs cgroups, and would outlast such a caller. Callers take turns.
turn=/dev/shm/sandbay-pause
until ln -s "/proc/$$" "$turn" 2>/dev/null; do
  if [ -e "$turn" ]; then sleep 1; else rm -f "$turn" || exit; fi
done

# Parents come first, as pids rise. `script` stops itself on hearing that its child has, so it gets time for that.
paused='' round=0 calm=0
while [ "$calm" -lt 2 ] && [ $((round += 1)) -lt 2000 ]; do
  calm=$((calm + 1))
  for process in /proc/? /proc/?? /proc/??? /proc/???? /proc/????? /proc/?????? /proc/???????; do
    pid=${process#/proc/} stat=
    case $pid in *[!0-9]* | "$$") continue ;; esac
    { while read -r line; do stat=$line; done <"$process/stat"; } 2>/dev/null
    # shellcheck disable=SC2086 # Each field is a word.
    set -- ${stat##*) }
    case ${1:-X} in [TtZX]) continue ;; esac
    # The init process and the keeper.
    [ "$4" != 1 ] || continue
    calm=0
    case " $paused " in *" $pid "*) ;; *) paused="$pid $paused" ;; esac
    case $stat in *'(script)'*) [ "$round" -gt 200 ] || continue ;; esac
    kill -STOP "$pid" 2>/dev/null
  done
done
trap '' PIPE
if [ "$calm" -lt 2 ]; then echo 'door restless'; else echo 'door paused'; read -r _; fi
for pid in $paused; do kill -CONT "$pid" 2>/dev/null; done
rm -f "$turn"
