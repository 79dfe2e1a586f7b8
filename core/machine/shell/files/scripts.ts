// The scripts of the file calls that need no more than one. Each runs after the prelude.

export const checkAccess = `need "$1"
{ [ -z "$2" ] || [ -r "$1" ]; } && { [ -z "$3" ] || [ -w "$1" ]; } || refuse 'permission denied'`;

/** Path, recursive, mode. `mkdir -m` would ignore the umask, and leave the parents out. */
export const makeDirectory = `if [ -n "$2" ] && [ -d "$1" ]; then exit 0; fi
! present "$1" || refuse 'file exists'
umask "$(printf %o $(((~$3 | $(umask)) & 511)))"
mkdir \${2:+-p} "$1"
[ $(($3 & 512)) = 0 ] || chmod +t "$1"`;

/** Directory, and the name of a file in it. */
export const makeTemporary = `mkdir -m 700 "$1"
[ -z "$2" ] || touch "$1/$2" || { rmdir "$1"; exit 1; }`;

/** Path, recursive, force, emptyDirectory. */
export const remove = `if [ -n "$3" ] && ! present "$1"; then
  case $(ls -d "$1" 2>&1) in *': No such file or directory') exit 0 ;; esac
fi
need_entry "$1"
if [ -n "$2" ]; then rm -rf "$1"
elif [ -h "$1" ] || [ ! -d "$1" ]; then rm -f "$1"
elif [ -n "$4" ]; then rmdir "$1"
else refuse 'it is a directory. Set \`recursive\` to remove it with all that it holds'
fi`;

const trees = `
folder() { [ -d "$1" ] && [ ! -h "$1" ]; }
refuse_within() {
  up=\${2%/*}/; while [ ! -d "$up" ]; do up=\${up%/}; up=\${up%/*}/; done
  while :; do
    [ ! "$up" -ef "$1" ] || refuse 'invalid argument, as the destination lies within the source'
    [ ! "$up" -ef "$up.." ] && [ -d "$up.." ] || break
    up=$up../
  done
}
`;

/** `mv` would move into a directory, and copy between file systems. */
export const rename = `${trees}need_entry "$1"; need "\${2%/*}/."
[ "$(facts %d %d "$1")" = "$(facts %d %d "\${2%/*}/.")" ] || refuse 'they are on different file systems. Run \`mv\` instead'
if present "$2" && [ "$(facts %d:%i %d:%i "$1")" = "$(facts %d:%i %d:%i "$2")" ]; then exit 0; fi
if folder "$1"; then
  refuse_within "$1" "$2"
  if folder "$2"; then rmdir "$2"; elif present "$2"; then refuse 'the destination is not a directory'; fi
elif folder "$2"; then refuse 'the destination is a directory'
fi
if [ ! -d "$2" ]; then mv -f "$1" "$2"; elif bsd; then mv -fh "$1" "$2"; else mv -fT "$1" "$2"; fi`;

/** From, to, recursive, overwrite, preserveTimestamps. */
export const copy = `${trees}overwrite=$4 times=$5
copy_file() {
  cat "$1" >"$2"; chmod "$(facts %a %Mp%Lp "$1" -L)" "$2"
  [ -z "$times" ] || touch -r "$1" "$2"
}
merge() {
  if ! present "$2"; then (umask 0; cp -RP \${times:+-p} "$1" "$2")
  elif folder "$1"; then
    folder "$2" || refuse 'the destination is not a directory'
    need_readable "$1/."
    for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
      if present "$entry"; then merge "$entry" "$2/\${entry##*/}"; fi
    done
  elif folder "$2"; then refuse 'the destination is a directory'
  elif [ -n "$overwrite" ]; then
    [ -h "$1" ] || need_readable "$1"
    rm -f "$2"; merge "$1" "$2"
  fi
}
if [ -n "$3" ]; then
  need_entry "$1"
  if present "$2" && [ "$(facts %d:%i %d:%i "$1")" = "$(facts %d:%i %d:%i "$2")" ]; then
    refuse 'invalid argument, as the destination is the source'
  fi
  if folder "$1"; then refuse_within "$1" "$2"; fi
  mkdir -p "\${2%/*}/"; merge "$1" "$2"
else
  need_content "$1"; need "\${2%/*}/."
  if [ "$1" -ef "$2" ] || { [ -z "$overwrite" ] && present "$2"; }; then exit 0; fi
  [ ! -d "$2" ] || refuse 'the destination is a directory'
  [ ! -p "$2" ] || refuse 'invalid argument, as the destination is a pipe'
  umask 077; copy_file "$1" "$2"
fi`;

// `ln` would put the link inside a directory that is at the path.
export const symlink = `! present "$1" || refuse 'file exists'; ln -s -- "$2" "$1"`;

export const hardLink = `need_entry "$2"; ! present "$1" || refuse 'file exists'
[ ! -d "$2" ] || [ -h "$2" ] || refuse 'operation not permitted on a directory'; ln "$2" "$1"`;

export const readLink = `need_entry "$1"; [ -h "$1" ] || refuse 'invalid argument, as it is not a link'; readlink -n "$1"`;

export const realpath = `need "$1"
if [ -d "$1" ]; then cd -P "$1"; printf %s "$PWD"
else follow "$1"; cd -P "\${target%/*}/"; printf %s "\${PWD%/}/\${target##*/}"
fi`;

/** Path, size, owner, mode, and two times in UTC. BusyBox takes whole seconds, and a space for the `T`. */
export const setAttributes = `need "$1"
[ -z "$2" ] || { [ ! -p "$1" ] || refuse 'invalid argument, as it is a pipe'; complaint=$(dd if=/dev/null of="$1" bs=1 seek="$2" 2>&1) || refuse "$complaint"; }
[ -z "$3" ] || chown "$3" "$1"
[ -z "$4" ] || chmod "$4" "$1"
stamp() { TZ=UTC0 touch "$1" -d "$2" "$3" 2>/dev/null || TZ=UTC0 touch "$1" -d "$(echo "\${2%.*}" | tr T ' ')" "$3"; }
[ -z "$5" ] || stamp -a "$5" "$1"
[ -z "$6" ] || stamp -m "$6" "$1"`;
