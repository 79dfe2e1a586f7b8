# Directory, and the name of a file in it.
. ./prelude.sh

mkdir -m 700 "$1"
[ -z "$2" ] || touch "$1/$2" || { rmdir "$1"; exit 1; }
