# Prints the entries of each directory, each after a letter for its type. It follows no link.
xargs -0 sh -c 'for type in d f l; do
  printf "%s\\0" "$type"; find "$@" -mindepth 1 -maxdepth 1 -type "$type" -print0
done' sandbay
