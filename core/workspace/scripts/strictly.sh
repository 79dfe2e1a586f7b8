# git only warns of what it cannot read and of names that it refuses, and leaves them out.
. ./agent.sh

strictly() {
  "$@" 2>"$scratch/warnings" || { cat "$scratch/warnings" >&2; exit 1; }
  heed_warnings
}
heed_warnings() {
  [ -s "$scratch/warnings" ] || return 0
  if grep -e 'could not open directory' -e 'Permission denied' "$scratch/warnings" >&2; then exit 1; fi
  if sed -n 's/^Ignoring path /Rename or remove this path, which git refuses: /p' "$scratch/warnings" | grep '' >&2; then
    exit 1
  fi
}
