# From, to, recursive, overwrite, preserveTimestamps.
. ./trees.sh

overwrite=$4 times=$5
copy_file() {
  cat "$1" >"$2"; chmod "$(facts %a %Mp%Lp "$1" -L)" "$2"
  [ -z "$times" ] || touch -r "$1" "$2"
}
merge() {
  if ! present "$2"; then (umask 0; cp -RP ${times:+-p} "$1" "$2")
  elif folder "$1"; then
    folder "$2" || refuse 'the destination is not a directory'
    need_readable "$1/."
    for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
      if present "$entry"; then merge "$entry" "$2/${entry##*/}"; fi
    done
  elif folder "$2"; then refuse 'the destination is a directory'
  elif [ -n "$overwrite" ]; then
    [ -h "$1" ] || need_readable "$1"
    rm -f "$2"; merge "$1" "$2"
  fi
}
if [ -n "$3" ]; then
  need_entry "$1"
  if same "$1" "$2"; then
    refuse 'invalid argument, as the destination is the source'
  fi
  if folder "$1"; then refuse_within "$1" "$2"; fi
  mkdir -p "${2%/*}/"; merge "$1" "$2"
else
  need_content "$1"; need "${2%/*}/."
  if [ "$1" -ef "$2" ] || { [ -z "$overwrite" ] && present "$2"; }; then exit 0; fi
  [ ! -d "$2" ] || refuse 'the destination is a directory'
  [ ! -p "$2" ] || refuse 'invalid argument, as the destination is a pipe'
  umask 077; copy_file "$1" "$2"
fi
