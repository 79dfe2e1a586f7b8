# Searches the files named on stdin, and prints their `names` or their `matches`, as `$1` says.
# The two patterns follow, and then options that both programs know. Neither decodes a file.
: "${bad_pattern?}${most_bytes?}${most_lines?}"
wanted=$1 ripgrep=$2 posix=$3; shift 3
# With -a, a binary file without a line break, such as a disk image, would be held in memory whole.
if [ "$wanted" = matches ]; then order=-j1 text=-a; else order= text=; fi
export LC_ALL=C.UTF-8
if command -v rg >/dev/null; then set -- rg --no-config --no-heading --encoding none --binary ${order:+"$order"} ${text:+"$text"} "$@" -e "$ripgrep"
else set -- grep -E ${text:+"$text"} "$@" -e "$posix"; fi
"$@" /dev/null >/dev/null; [ $? -lt 2 ] || exit "$bad_pattern"
if [ "$wanted" = names ]; then xargs -0 "$@" -l; exit 0; fi
xargs -0 "$@" -H -n 2>/dev/null | cut -b "1-$most_bytes" | head -n "$most_lines"
