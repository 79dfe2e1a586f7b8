# Prints where the sandbox has the content `$1` of Git LFS: with what the session began with, or what the agent committed.
. ../scripts/agent.sh

locate_checkout || common=$bare
for store in "$bare" "$common"; do
  [ ! -f "$store/lfs/objects/$1" ] || { printf %s "$store/lfs/objects/$1"; exit; }
done
