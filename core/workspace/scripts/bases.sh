# An update moves the base, and a caller may not have heard of it.
. ./prelude.sh

print_base() { echo "$base"; }
# Prints the record `$1` with each base as it is now, or as the plans in the directory `$2` will leave it.
with_bases() (
  text=$1 n=0
  while [ "$n" -lt "$count" ]; do
    use "$n"
    n=$((n + 1))
    [ -z "${2-}" ] || [ ! -d "$2/$repository" ] || read -r base <"$2/$repository/private/base"
    [ -z "${2-}" ] && [ ! -f "$private/base" ] || text=$(printf '%s\n' "$text" | sed "s/\"base\":\"[0-9a-f]*\"/\"base\":\"$base\"/$n")
  done
  printf '%s\n' "$text"
)
