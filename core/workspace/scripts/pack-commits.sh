# Writes a pack of what the agent's HEAD has beyond the base to `$1`, and prints that commit. It does neither
# if there is nothing beyond, or no HEAD.
. ./agent.sh

isolate
require_checkout
locate_checkout || exit 0
head=$(theirs --git-dir="$gitdir" rev-parse -q --verify 'HEAD^{commit}') || exit 0
[ "$head" != "$base" ] || exit 0
printf '%s\n' "$head" "^$base" | theirs --git-dir="$gitdir" pack-objects -q --revs --stdout >"$1"
echo "$head"
