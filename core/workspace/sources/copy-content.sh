. ../scripts/prelude.sh

while read -r place; do
  [ -f "$1/objects/$place" ] || continue
  mkdir -p "$2/lfs/${place%/*}"
  cp "$1/objects/$place" "$2/lfs/$place"
done <"$2/places"
