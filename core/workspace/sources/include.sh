# The files are recorded first, so that no patch holds them. tar would follow a link in a directory's place.
. ../scripts/prelude.sh

cd "$directory"
xargs -0 sh -c 'for path do
  [ ! -L "./$path" ] || { printf "Cannot copy included files into %s, which is a link in the checkout.\n" "$path" >&2; exit 1; }
done' sandbay <"$1/directories"
cat "$1/files" >>"$private/local"
unset TAR_OPTIONS
tar -xpof "$1/archive"
