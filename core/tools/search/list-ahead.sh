# Also lists each directory below `$1` in which ripgrep, the command after it, sees files. Its own list would lack the links.
export start="$1"
shift
{ printf '%s\0' "$start"
  "$@" --files -- "$start" |
    awk '{ while (sub("/[^/]*$", "") && length > length(ENVIRON["start"]) && !seen[$0]++) print }' |
    head -n 20000 | tr '\n' '\0'
} 2>/dev/null |
  . ./list.sh
