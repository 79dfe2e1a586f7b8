# Defines `lock_session`, which waits until this script is the only one to change the session.
#
# Each contender raises a flag, a file named for its pid and its start time, so a flag whose pid was given out
# again counts as dead. It yields to lower pids and outwaits higher ones (Burns' algorithm). No file is ever taken
# over, so two that find the same dead flag cannot both win, and with /proc a free lock costs no process.
. ./prelude.sh

find_birth() {
  if [ -r /proc/self/stat ]; then
    { read -r stat <"/proc/$1/stat"; } 2>/dev/null || stat=Z
    # shellcheck disable=SC2086 # Each field is a word.
    set -- ${stat##*) }
    if [ "$1" = Z ]; then birth=; else birth=${20}; fi
  else
    birth=$(LC_ALL=C TZ=UTC ps -o lstart= -p "$1" | tr -cd 0-9)
  fi
}
has_rival() {
  for flag in "$state/locks/$name".*.*; do
    [ -e "$flag" ] && [ "$flag" != "$lock" ] || continue
    pid=${flag%.*}
    pid=${pid##*.}
    find_birth "$pid"
    if [ "$birth" != "${flag##*.}" ]; then rm -f "$flag"; elif test "$pid" "$1" $$; then return 0; fi
  done
  return 1
}
lock_session() {
  make_directory "$state/locks"
  find_birth $$
  [ -n "$birth" ] || { echo 'the sandbox has neither /proc nor ps' >&2; exit 1; }
  lock=$state/locks/$name.$$.$birth
  while :; do
    while has_rival -lt; do sleep 0.05; done
    : >"$lock"
    has_rival -lt || break
    rm -f "$lock"
  done
  while has_rival -gt; do sleep 0.05; done
  require_whole
}
