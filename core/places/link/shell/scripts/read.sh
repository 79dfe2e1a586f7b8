# The store's path, then the name, real path, record and time of last use of each sandbox, or of the one named `$2`.
. ./prelude.sh

expand "$1"
printf '%s\0' "$path"
[ -e "$path" ] || exit 0
ls "$path/." >/dev/null
if [ -n "$2" ]; then set -- "$path/$2"; else set -- "$path"/*; fi
for one; do
  if [ -e "$one/sandbox.json" ] && record=$(tr '\000' '?' <"$one/sandbox.json" || :) && [ -x "$one" ]; then
    printf '%s\0' "${one##*/}"; real "$one" || printf '\0'; printf '%s\0' "$record"
    date -r "$one/sandbox.json" +%s 2>/dev/null || :; printf '\0'
  fi
done
