# Reads `pid:start` lines. When its input ends, as it also does if the caller is killed, it continues those
# that are still the same process. The last comes first, so that no shell finds its job stopped.
while read -r entry; do paused="$entry $paused"; done
set -f
for entry in $paused; do
  stat=
  while read -r line; do stat=$line; done <"/proc/${entry%:*}/stat"
  # shellcheck disable=SC2086 # Each field is a word.
  set -- ${stat##*) }
  [ "${20}" != "${entry#*:}" ] || kill -CONT "${entry%:*}"
done
