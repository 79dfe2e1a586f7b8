# Prints HOME if it is the sandbox's own. `$1` says whether the sandbox is isolated.
# Without isolation, only a HOME that lies in a sandbox's folder is known not to be a person's.
if [ -n "$HOME" ] && { [ "$1" = true ] || [ -f "$HOME/../sandbox.json" ]; }; then printf %s "$HOME"; fi
