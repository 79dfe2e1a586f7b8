# Finds the program where npx would, with no way to download it.
case $1 in */*) exec "$@" ;; esac
directory=$PWD
while [ -n "$directory" ]; do
  for program in "$directory/node_modules/.bin/$1" "$directory/.venv/bin/$1"; do
    if [ -x "$program" ]; then shift; exec "$program" "$@"; fi
  done
  directory=${directory%/*}
done
exec "$@"
