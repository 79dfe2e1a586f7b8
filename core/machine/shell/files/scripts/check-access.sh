. ./prelude.sh

need "$1"
{ [ -z "$2" ] || [ -r "$1" ]; } && { [ -z "$3" ] || [ -w "$1" ]; } || refuse 'permission denied'
