# Prints what the rest of a session's directory says of it, each field ended by \037: the instance, the directory,
# and then for each repository its name, bare copy, base and, in format 1, its `.git`.
set -eu
cd "$1"
name=${1##*/}
set -- *.id
printf '%s\037' "${1%.id}" "$(cat directory.path)"
for private in *; do
  [ -f "$private/objects/info/alternates" ] || continue
  bare=$(cat "$private/objects/info/alternates")
  bare=${bare%/objects} pointer=
  if [ -f "$private/start" ]; then read -r base _ <"$private/start"
  else
    pointer=$(cat "$bare/worktrees/$name/gitdir")
    # With submodules, HEAD is a commit of Sandbay's own. The branch was put at the base by an entry with no message.
    if [ -f "$private/flat" ]; then base=$(awk '!/\t./ { id = $2 } END { print id }' "$bare/logs/refs/heads/session/$name")
    else read -r base <"$private/HEAD"; fi
  fi
  [ ! -f "$private/base" ] || read -r base <"$private/base"
  printf '%s\037' "$private" "$bare" "$base" "$pointer"
done
