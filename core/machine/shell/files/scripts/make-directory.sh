# Path, recursive, mode. `mkdir -m` would ignore the umask, and leave the parents out.
. ./prelude.sh

if [ -n "$2" ] && [ -d "$1" ]; then exit 0; fi
! present "$1" || refuse 'file exists'
umask "$(printf %o $(((~$3 | $(umask)) & 511)))"
mkdir ${2:+-p} "$1"
[ $(($3 & 512)) = 0 ] || chmod +t "$1"
