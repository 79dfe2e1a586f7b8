# The id is free as soon as the move is done. Tools such as Go leave directories that their owner may not write to.
# The second sweep ends a host that a resume started meanwhile, which has lost its socket or its files.
. ./prelude.sh

sweep() (
  shift 5
  . ../../../../machine/shell/sweep.sh
) >/dev/null
sweep "$@"
trash=
if [ -n "$4" ]; then
  trash=${1%/*}/.old-$5
  if is_current "$1" "$2"; then mv "$1" "$trash" || [ ! -e "$1" ]; fi
fi
sockets=/tmp/sandbay-$(id -u)/$3
rm -rf "$sockets" 2>/dev/null || rm -rf "$sockets"
sweep "$@"
if [ -n "$trash" ]; then
  rm -rf "$trash" 2>/dev/null || { chmod -R u+rwx "$trash" 2>/dev/null || :; rm -rf "$trash"; }
fi
