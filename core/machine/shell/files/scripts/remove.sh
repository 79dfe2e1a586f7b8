# Path, recursive, force, emptyDirectory.
. ./prelude.sh

if [ -n "$3" ] && ! present "$1"; then
  case $(ls -d "$1" 2>&1) in *': No such file or directory') exit 0 ;; esac
fi
need_entry "$1"
if [ -n "$2" ]; then rm -rf "$1"
elif [ -h "$1" ] || [ ! -d "$1" ]; then rm -f "$1"
elif [ -n "$4" ]; then rmdir "$1"
else refuse 'it is a directory. Set `recursive` to remove it with all that it holds'
fi
