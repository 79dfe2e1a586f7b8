/**
 * Ends every process whose environment holds the entry `$1`, which is a random name and so proves whose it is.
 * `$2` is the first signal and `$3` the grace in tenths of a second. It prints `found` if any was running.
 */
export const sweep = `
marked() {
  if [ -r /proc/self/environ ]; then
    printf '%s\\n' /proc/[0-9]*/environ | xargs grep -lsF -e "$1" | cut -d/ -f3
  else
    ps -axEww -o pid= -o command= | while read -r pid rest; do
      case $rest in *sandbay-sweep*) ;; *" $1"*) echo "$pid" ;; esac
    done
  fi
}
pids=$(marked "$1")
[ -n "$pids" ] || exit 0
echo found
kill -s "$2" $pids 2>/dev/null
round=0
while pids=$(marked "$1"); [ -n "$pids" ]; do
  [ "$round" -lt "$3" ] || kill -s KILL $pids 2>/dev/null
  [ "$round" -lt $(($3 + 100)) ] || { echo "still running:" $pids >&2; exit 1; }
  round=$((round + 1))
  sleep 0.1
done
`;

export const sweepArgv = (marker: string, signal = 'SIGTERM', graceMs = 2000): string[] => [
  ...['sh', '-c', sweep, 'sandbay-sweep'],
  ...[`${marker}=1`, signal.replace(/^SIG/, ''), String(Math.ceil(graceMs / 100))],
];

/** The name of a variable that marks a process and all that it starts. */
export const newMarker = (): string => `SANDBAY_MARK_${crypto.randomUUID().replaceAll('-', '')}`;
