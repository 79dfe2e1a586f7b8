# Notes that the patch in the file `$1` has reached the caller, and removes it. The rest is what write-patch.sh
# printed. A patch from a checkpoint counts only if all before the checkpoint was read.
# It does without `each`, whose subshells would double its time.
. ./prelude.sh
. ./is-read.sh

taken=$1 n=0
shift
while [ "$n" -lt "$count" ] && is_this_session; do
  use "$n"
  if [ "$1" = "$base" ] || { isolate; read_from; is_read "$1"; }; then echo "$2" >"$private/read"; fi
  shift 2
  n=$((n + 1))
done
exec rm -rf "$taken" "$taken.d"
