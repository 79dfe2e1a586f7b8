. ./prelude.sh

need_entry "$2"; ! present "$1" || refuse 'file exists'
[ ! -d "$2" ] || [ -h "$2" ] || refuse 'operation not permitted on a directory'; ln "$2" "$1"
