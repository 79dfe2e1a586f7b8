# Prints each folder near the root that is a checkout of this session's repository.
. ./prelude.sh

find "${state%/*}" -maxdepth 4 \( -name .sandbay -o -name node_modules \) -prune -o -name .git -type d -prune \
  -exec sh -c 'if grep -qF "/$1.git/objects" "$2/objects/info/alternates"; then printf "%s\0" "${2%/.git}"; fi' \
  sandbay "$repository" {} \; 2>/dev/null || :
