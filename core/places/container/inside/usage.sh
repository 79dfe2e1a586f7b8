# Prints the memory of the container's processes in KiB, and their CPU time in hundredths of a second.
memory=0 time=0
for process in /proc/[0-9]*; do
  stat=
  while read -r line; do stat=$line; done <"$process/stat"
  # shellcheck disable=SC2086 # Each field is a word.
  set -- ${stat##*) }
  time=$((time + ${12:-0} + ${13:-0} + ${14:-0} + ${15:-0}))
  while read -r name figure _; do
    [ "$name" != Pss: ] || memory=$((memory + figure))
  done <"$process/smaps_rollup"
done 2>/dev/null
echo "$memory $time"
