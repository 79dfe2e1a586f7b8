# Prints what the holders with the marker `$1` have: see hold.sh.
. ./environments.sh
ask() (
  mkfifo "$1/$$" 2>/dev/null || exit 0
  # shellcheck disable=SC2094 # It opens both ends of its pipe.
  exec 5<>"$1/$$" 6<"$1/$$"
  # Until this ends, the pipe has a writer. So a holder that has just died costs a wait, and no more.
  sleep 10 >/dev/null 2>&1 &
  exec 5>&-
  [ ! -p "$1/ask" ] || echo "$$" 1<>"$1/ask"
  sed '/^end$/q' <&6
  kill "$!" 2>/dev/null || :
)
{
  environments
  [ -r /proc/self/environ ] || open_files | sed -n "s|^n\\(/.*/$1\\.[A-Za-z0-9]*\\)/ask\$|\\1|p" | sort -u |
    while read -r box; do ask "$box" </dev/null; done
} | sed -n "s/^$1"'_HELD_//p'
