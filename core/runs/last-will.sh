wish=nothing
while read -r line; do wish=$line; done
node=$1 script=$2 company=$3 pid=$4
shift 4
rm -f "$company/$pid"
for other in "$company"/*; do ! kill -0 "${other##*/}" || exit 0; done
rmdir "$company"
[ "$wish" != nothing ] || exit 0
[ "$wish" != discard ] || exec "$node" "$script" rm --force "$@"
exec "$node" "$script" "$wish" "$@"
