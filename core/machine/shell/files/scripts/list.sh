# Two slashes end an entry, since no name holds them. `walk` takes a prefix, and the directories above.
. ./prelude.sh

top=$1 recursive=$2 follow=$3
walk() {
  need_readable "$top/$1."
  for entry in "$top/$1"* "$top/$1".[!.]* "$top/$1"..?*; do
    if [ -h "$entry" ]; then type=10; elif [ -f "$entry" ]; then type=8; elif [ -d "$entry" ]; then type=4
    elif [ -p "$entry" ]; then type=1; elif [ -S "$entry" ]; then type=12; elif [ -b "$entry" ]; then type=6
    elif [ -c "$entry" ]; then type=2; else continue
    fi
    printf '%s %s//' "$type" "$1${entry##*/}"
    if [ -n "$recursive" ] && [ -d "$entry" ] && { [ "$type" = 4 ] || [ -n "$follow" ]; }; then enter "$@"; fi
  done
}
enter() {
  prefix=$1${entry##*/}/; shift
  for above; do [ ! "$above" -ef "$entry" ] || return 0; done
  walk "$prefix" "$@" "$entry"
}
walk '' "$top"
