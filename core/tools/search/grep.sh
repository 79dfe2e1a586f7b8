# Searches the files named on stdin, and prints their `names` or their `matches`, as `$1` says.
# For `bytes` it prints names too, and grep's pattern has printf's escapes.
# The two patterns follow, and then options that both programs know. Neither decodes a file.
: "${bad_pattern?}${only_bytes?}${most_bytes?}${most_lines?}"
wanted=$1 ripgrep=$2 posix=$3; shift 3
export LC_ALL=C.UTF-8
status=0
# With -a, a binary file without a line break, such as a disk image, would be held in memory whole.
if [ "$wanted" = matches ]; then order=-j1 text=-a; else order= text=; fi
if command -v rg >/dev/null; then
  set -- rg --no-config --no-heading --encoding none --binary ${order:+"$order"} ${text:+"$text"} "$@" -e "$ripgrep"
else
  if [ "$wanted" = bytes ]; then LC_ALL=C; posix=$(printf %b "$posix"); fi
  [ "$wanted" != names ] || printf '\303\251\n' | grep -q '^.$' || status=$only_bytes
  set -- grep -E ${text:+"$text"} "$@" -e "$posix"
fi
"$@" /dev/null >/dev/null; [ $? -lt 2 ] || exit "$bad_pattern"
if [ "$wanted" != matches ]; then xargs -0 "$@" -l; exit "$status"; fi
# BusyBox's cut would end a line at a NUL.
xargs -0 "$@" -H -n 2>/dev/null | LC_ALL=C tr '\0' ' ' | cut -b "1-$most_bytes" | head -n "$most_lines"
