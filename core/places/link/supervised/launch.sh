# Becomes the supervisor, once the caller has said on stdin where Node is. So the channel opens while the login is
# still being surveyed. Arguments: the cue, the hash of the supervisor's file, and the program that loads it.
. ../../../machine/shell/runtime.sh

IFS= read -r node || exit
enter_runtime || { echo "$1 failed"; exit; }
unset NODE_OPTIONS
# The flag is explained in core/support/small-heap.ts.
exec "$node" --max-semi-space-size=1 -e "$3" "$runtime/supervisor-$2.cjs" "$1"
