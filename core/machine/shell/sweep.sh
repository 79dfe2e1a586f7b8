# Ends every process that the entry `$1` (`name=value`, or a start of it) proves, and prints `found` if any was running.
# `$2` is the first signal, `$3` the grace in tenths of a second, and with `$4` that counts from the command's exit.
# A later child of a live member is its clean-up at work, and gets no first signal.
# shellcheck disable=SC2086 # Lists of pids are to be split.
set +e; export LC_ALL=C
name=${1%%=*} value=${1#*=} signal=$2 grace=$(($3 * 2)) patient=$4 known=' ' asked=' ' round=0 first=1
# Rows of `mark pid`, `keeper pid`, and `process pid parent session state start`.
if [ -r /proc/self/environ ]; then
  z=; if echo a | grep -qz a 2>/dev/null; then z=-z; fi
  holding() { printf '%s\n' /proc/[0-9]*/environ | xargs grep -ls $z -e "^$2" | sed "s|/proc/|$1 |; s|/.*||"; }
  table() {
    holding mark "$name=$value"; holding keeper "$name"_KEEPER="$value"
    printf '%s\n' /proc/[0-9]*/stat | xargs grep -s ') ' /dev/null | awk '{
      split($0, path, "/"); sub(/.*\) /, "")
      print "process", path[3], $2, $4, ($18 > 1 ? "S" : $1), $20 }'
  }
else
  . ./marks.sh
  table() {
    ps ax -o pid= -o ppid= -o pgid= -o stat= -o lstart= | awk '{ print "process", $1, $2, $3, $4, $7 "-" $8 }'
    marks | SOUGHT=$name awk -v value="$value" '
      index($2, ENVIRON["SOUGHT"] "=" value) == 1 { print "mark", $1 }
      index($2, ENVIRON["SOUGHT"] "_KEEPER=" value) == 1 { print "keeper", $1 }'
  }
fi
# Prints `pid/start/role` for each proven process, its descendants, and the sessions that one of them leads.
# A keeper is a command's parent, which proves it whatever it does to its environment, and reports its end.
# So it is spared, and continued in case the command has stopped it.
members() {
  awk -v known="$known" '
    $1 == "mark" { member[$2] = 1 }
    $1 == "keeper" { member[$2] = keeper[$2] = 1 }
    $1 == "process" {
      parent[$2] = $3; session[$2] = $4; state[$2] = $5; start[$2] = $6
      if (index(known, " " $2 "/" $6 " ")) member[$2] = 1
    }
    END {
      do {
        grew = 0
        for (pid in parent) if (!(pid in member) && (parent[pid] in member || session[pid] in member)) grew = member[pid] = 1
      } while (grew)
      for (pid in member) if (pid in state && state[pid] !~ /^[ZX]/) {
        top = !(parent[pid] in member) || parent[pid] in keeper
        print pid "/" start[pid] "/" (pid in keeper && !(parent[pid] in keeper) ? "keeper" : top ? "top" : "child")
      }
    }'
}
while :; do
  found=$(table | members) || exit
  running= ask= kept=
  for entry in $found; do
    case $entry in */keeper) kept=1; kill -s CONT "${entry%%/*}" 2>/dev/null; continue ;; esac
    pid=${entry%%/*} one=${entry%/*}
    running="$running $pid"
    case $known in *" $one "*) ;; *) known="$known$one " ;; esac
    case $asked in *" $one "*) continue ;; esac
    [ -n "$first" ] || [ "$entry" = "$one/top" ] || continue
    ask="$ask $pid" asked="$asked$one "
  done
  [ -n "$running" ] || exit 0
  [ -z "$first" ] || echo found
  if [ -n "$patient" ] && [ -n "$kept" ]; then round=-1; fi
  if [ -z "$first" ] && [ "$round" -ge "$grace" ]; then kill -s KILL $running 2>/dev/null
  elif [ -n "$ask" ]; then kill -s "$signal" $ask 2>/dev/null; kill -s CONT $ask 2>/dev/null
  fi
  [ "$round" -lt $((grace + 100)) ] || { echo "operation not permitted on process$running" >&2; exit 1; }
  round=$((round + 1)) first=
  sleep 0.05
done
