# Functions for the scripts that work on files. `ls` is there to word the system's own error.
refuse() { echo "$1" >&2; exit 1; }
present() { [ -e "$1" ] || [ -h "$1" ]; }
need() { [ -e "$1" ] || { ls -dL "$1" >/dev/null; refuse 'no such file or directory'; }; }
need_entry() { present "$1" || { ls -d "$1" >/dev/null; exit 1; }; }
need_readable() { need "$1"; [ -r "$1" ] || refuse 'permission denied'; }
need_content() {
  need_readable "$1"
  [ ! -d "$1" ] || refuse 'it is a directory'
  [ ! -p "$1" ] || refuse 'invalid argument, as it is a pipe'
}
bsd() { ! stat -c %s / >/dev/null 2>&1; }
facts() { stat ${4:+"$4"} -c "$1" "$3" 2>/dev/null || if bsd; then stat ${4:+"$4"} -f "$2" "$3"; else stat ${4:+"$4"} -c "$1" "$3"; fi; }
size_of() { facts %s %z "$1" -L; }
set_new_mode() { chmod "$(printf %o $(($1 & ~$(umask))))" "$2"; }
follow() {
  target=$1 hops=0
  while [ -h "$target" ]; do
    [ $((hops += 1)) -le 40 ] || refuse 'too many levels of symbolic links'
    link=$(readlink -n "$target" && echo .); link=${link%.}
    case $link in /*) target=$link ;; *) target=${target%/*}/$link ;; esac
  done
}
