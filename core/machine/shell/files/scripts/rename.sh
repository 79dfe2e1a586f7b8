# `mv` would move into a directory, and copy between file systems.
. ./trees.sh

need_entry "$1"; need "${2%/*}/."
[ "$(facts %d %d "$1")" = "$(facts %d %d "${2%/*}/.")" ] || refuse 'they are on different file systems. Run `mv` instead'
if same "$1" "$2"; then exit 0; fi
if folder "$1"; then
  refuse_within "$1" "$2"
  if folder "$2"; then rmdir "$2"; elif present "$2"; then refuse 'the destination is not a directory'; fi
elif folder "$2"; then refuse 'the destination is a directory'
fi
if [ ! -d "$2" ]; then mv -f "$1" "$2"; elif bsd; then mv -fh "$1" "$2"; else mv -fT "$1" "$2"; fi
