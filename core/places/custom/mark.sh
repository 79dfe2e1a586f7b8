# Does step `$3` to the mark of token `$1`, whose sandbox is in the directory `$2`. `$4` names a preparer.
. ../../machine/shell/runtime.sh
enter_runtime 2>/dev/null || exit 0
mark=$runtime/preparing-$1
# Machines may share a /tmp, where a mark can outlast its sandbox.
# shellcheck disable=SC2012 # POSIX has no other way to get an inode.
inode=$(ls -di "$2/." | { read -r number _ && echo "$number"; })
is_silent() { [ -n "$(find "$1" -prune -mmin +3)" ]; }
case $3 in
  begin) rm -rf "$mark" && mkdir "$mark" && echo "$4" >"$mark/$inode" ;;
  renew) touch -c "$mark/$inode" ;;
  end) rm -rf "$mark" ;;
  read)
    preparer=$(cat "$mark/$inode" 2>/dev/null) || exit 0
    echo "$1 preparer $preparer"
    if is_silent "$mark/$inode"; then echo "$1 silent yes"; fi
    ;;
  take)
    [ "$(cat "$mark/$inode" 2>/dev/null)" = "$4" ] || exit 0
    # Whoever took it before may have died too.
    if mkdir "$mark/taken" 2>/dev/null || is_silent "$mark/taken"; then touch "$mark/taken" && echo "$1 won yes"; fi
    ;;
esac
