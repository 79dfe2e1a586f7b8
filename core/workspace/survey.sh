# A line for each record: its directory, whether it is unread and has a patch, its expiry and its content.
# `ls` fails if it cannot look.
set -eu
state=$1
. ./scripts/prune.sh
[ -e "$state" ] || exit 0
prune "$2"
cd "$state"
[ ! -f began ] || echo began
for kind in sessions closed; do
  [ -e "$kind" ] || continue
  entries=$(ls -r "$kind")
  for entry in $entries; do
    [ -f "$kind/$entry/session.json" ] || continue
    [ -f "$kind/$entry/unread" ] && unread=1 || unread=0
    [ -s "$kind/$entry/patch" ] && patch=1 || patch=0
    [ "$kind" = sessions ] && expiry=0 || read_expiry "$kind/$entry"
    # The next script that looks at the session will finish an update that is under way.
    { read -r record <"$kind/$entry/update/session.json"; } 2>/dev/null || read -r record <"$kind/$entry/session.json" || :
    printf '%s\n' "$kind/$entry $unread$patch $expiry ${record-}"
  done
done
