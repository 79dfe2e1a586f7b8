# The substitution returns once the holder runs, and has let go of the channel.
eval "$(cat)"
[ "$($(command -v setsid) sh -c 'cd /; echo held; exec sleep 2147483647 >/dev/null' </dev/null 2>/dev/null &)" = held ]
