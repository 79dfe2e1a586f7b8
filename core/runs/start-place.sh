# Prints the nearest `.venv` from the folder `$2` up to `$1`, and PATH. It exits with `$3` if the folder is missing.
folder=$2
[ -d "$folder" ] || exit "$3"
until [ -f "$folder/.venv/pyvenv.cfg" ]; do
  [ "$folder" != "$1" ] || exit 0
  folder=${folder%/*}
done
printf '%s\0%s' "$folder/.venv" "$PATH"
