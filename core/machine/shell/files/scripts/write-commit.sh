. ./write-locate.sh

# `streams/claims.ts` has the method.
swap() {
  sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }
  lost() { refuse "$unexpected"; }
  key=$(printf %s "${target##*/}" | sha256)
  claims=${target%/*}/.sandbay-$(printf %.16s "$key")-
  mv "$file" "$claims$token.tmp"; file=$claims$token.tmp
  for other in "$claims"*; do
    case $other in
    "$file") ;;
    *.hold.*[0-9])
      since=$(facts %Y %m "$other" 2>/dev/null) || continue
      [ $(($(date +%s) - since)) -gt "${other##*.}" ] || lost
      rmdir "$other" 2>/dev/null || : ;;
    *) rm -f "$other" 2>/dev/null || ! present "$other" || refuse 'permission denied' ;;
    esac
  done
  state=missing
  [ ! -e "$target" ] || state=$(sha256 <"$target")
  [ "${state%% *}" = "$expected" ] || lost
  mv -f "$file" "$target" || { present "$file" || lost; exit 1; }
}

# Input also ends when the connection is lost, so only its size tells that it is whole.
[ "$file" != "$target" ] || exit 0
trap 'rm -f "$file"' EXIT
[ "$(size_of "$file")" = "$size" ] || refuse 'only a part of the content arrived'
if [ -z "$expected" ]; then mv -f "$file" "$target"; else swap; fi
trap - EXIT
