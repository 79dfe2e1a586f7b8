. ./prelude.sh

same() { present "$2" && [ "$(facts %d:%i %d:%i "$1")" = "$(facts %d:%i %d:%i "$2")" ]; }
folder() { [ -d "$1" ] && [ ! -h "$1" ]; }
refuse_within() {
  up=${2%/*}/; while [ ! -d "$up" ]; do up=${up%/}; up=${up%/*}/; done
  while :; do
    [ ! "$up" -ef "$1" ] || refuse 'invalid argument, as the destination lies within the source'
    [ ! "$up" -ef "$up.." ] && [ -d "$up.." ] || break
    up=$up../
  done
}
