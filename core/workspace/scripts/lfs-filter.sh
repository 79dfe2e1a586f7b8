# A sandbox may lack git-lfs, so this filter stands in for it. Content is in the bare copy's `lfs/objects`, where
# the real one finds it too. To the agent's git, `clean` gives pointers. To a patch, `compare` gives the pointer
# only while the file is untouched, so a changed file travels whole.
set -eu
export LC_ALL=C
mode=$1 path=$2 store=${0%/starts/*}/lfs
file=$(mktemp "$store/tmp.XXXXXX")
trap 'rm -f "$file"' EXIT
cat >"$file"

oid_in() { head -c 200 | sed -n -e '1{/^version https:..git-lfs/!q;}' -e '2s/^oid sha256:\([0-9a-f]\{64\}\)$/\1/p'; }
locate() { rest=${1#??}; place=objects/${1%"$rest"}/${rest%"${rest#??}"}/$1; }
own_store() { store=$(git rev-parse --git-common-dir)/lfs; }
give() { cat "$1"; exit; }

oid=$(oid_in <"$file")
if [ "$mode" = smudge ] && [ -n "$oid" ]; then
  locate "$oid"
  [ -f "$store/$place" ] || own_store
  [ ! -f "$store/$place" ] || give "$store/$place"
fi
[ "$mode" != smudge ] && [ -z "$oid" ] && [ -s "$file" ] || give "$file"

if command -v sha256sum >/dev/null; then oid=$(sha256sum <"$file"); else oid=$(shasum -a 256 <"$file"); fi
oid=${oid%% *}
if [ "$oid" = "$(git cat-file blob ":0:$path" 2>/dev/null | oid_in)" ]; then git cat-file blob ":0:$path"; exit; fi
[ "$mode" = clean ] || give "$file"
# It was committed before its path came under Git LFS.
[ "$(git hash-object --stdin <"$file")" != "$(git rev-parse -q --verify ":0:$path")" ] || give "$file"
printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %s\n' "$oid" "$(($(wc -c <"$file")))"
locate "$oid"
own_store
mkdir -p "$store/${place%/*}"
mv -f "$file" "$store/$place"
