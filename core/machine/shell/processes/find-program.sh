case $1 in
  */*) [ -e "$1" ] || { echo 'there is no such program' >&2; exit 1; }
    [ -f "$1" ] && [ -x "$1" ] || { echo 'it is not executable' >&2; exit 1; } ;;
  *) command -v -- "$1" >/dev/null || { echo 'there is no such program' >&2; exit 1; } ;;
esac
