# Prints each folder near the root that is a checkout of this session's repository, unless an argument leads to it.
. ./prelude.sh

find "${state%/*}" -maxdepth 4 \( -name .sandbay -o -name node_modules \) -prune -o -name .git -type d -prune \
  -exec sh -c 'repository=$1 folder=${2%/.git}; shift 2
    for known do [ ! "$folder" -ef "$known" ] || exit; done
    if grep -qF "/$repository.git/objects" "$folder/.git/objects/info/alternates"; then printf "%s\0" "$folder"; fi' \
  sandbay "$repository" {} "$@" \; 2>/dev/null || :
