# A line of figures, the head, and enough from the first line on for any page. A total that is not counted is -1.
# shellcheck disable=SC2046,SC2086 # Splitting drops the spaces that BSD's wc prints.
. ./prelude.sh

need_content "$1"
[ -f "$1" ] || refuse 'invalid argument, as it is a device'
file=$1 first=$2 size=$(size_of "$1") total=-1 binary=
rest() { if [ "$first" = 1 ]; then cat; else tail -n "+$first"; fi <"$file" 2>/dev/null | head -c "$1"; }
[ -z "$4" ] || [ $(head -c 8192 "$1" | tr -cd '\000' | wc -c) = 0 ] || binary=1
if [ -z "$binary" ] && { [ "$size" -le "$5" ] || [ $(rest 1 | wc -c) = 0 ]; }; then
  total=$(($(wc -l <"$1") + $(tail -c 1 "$1" | tr -d '\n' | wc -c)))
fi
echo $size $total $(head -c 8192 "$1" | wc -c)
head -c 8192 "$1"
[ -n "$binary" ] || rest "$3"
