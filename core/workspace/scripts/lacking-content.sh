# Prints the content that the shipment in `$1` needs and the bare copy lacks.
. ./prelude.sh

# The file `pointers` holds pairs: where the content belongs, and the path that needs it.
xargs -0 -n 200 sh -c 'while [ $# -gt 1 ]; do [ -f "$0/$1" ] || echo "$1"; shift 2; done' "$bare/lfs/objects" <"$1/pointers"
