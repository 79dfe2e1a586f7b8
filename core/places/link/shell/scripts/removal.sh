# The claims of the supervisor's store, in sh. `$1` is the sandbox's directory, `$2` its nonce, and `$3` the claim.
# `$4` names the step.
. ./prelude.sh

claims=${1%/*}/.old-$2
# Prints the seconds since the last use, by the machine's own clock. Nothing, if its `date` cannot tell.
claim() {
  is_current "$1" "$2" || { echo gone; exit; }
  umask 077; mkdir -p "$claims/$3"
  if used=$(date -r "$1/sandbox.json" +%s 2>/dev/null); then echo $(($(date +%s) - used)); fi
}
commit() {
  if is_current "$1" "$2"; then mv "$1" "$claims/$3/sandbox" || [ ! -d "$claims/$3" ] || [ ! -e "$1" ]; fi
  [ ! -d "$claims/$3/sandbox" ] || echo won
}
release() { rmdir "$claims/$3" "$claims" 2>/dev/null || :; }
use() {
  if [ -d "$claims" ]; then
    for one in "$claims"/*; do rmdir "$one" 2>/dev/null || [ ! -d "$one" ] || ! is_current "$1" "$2" || rmdir "$one"; done
    rmdir "$claims" 2>/dev/null || :
  fi
  if is_current "$1" "$2"; then touch -c "$1/sandbox.json" 2>/dev/null || :; echo current; fi
}
"$4" "$@"
