import { exits } from './prelude.ts';

/*
 * A sandbox may lack git-lfs, so this filter stands in for it. Content is in the bare copy's `lfs/objects`, where
 * the real one finds it too. To the agent's git, `clean` gives pointers. To a patch, `compare` gives the pointer
 * only while the file is untouched, so a changed file travels whole.
 */
export const lfsFilter: string = String.raw`
set -eu
export LC_ALL=C
mode=$1 path=$2 store=${'$'}{0%/starts/*}/lfs
file=$(mktemp "$store/tmp.XXXXXX")
trap 'rm -f "$file"' EXIT
cat >"$file"

oid_in() { head -c 200 | sed -n -e '1{/^version https:..git-lfs/!q;}' -e '2s/^oid sha256:\([0-9a-f]\{64\}\)$/\1/p'; }
locate() { rest=${'$'}{1#??}; place=objects/${'$'}{1%"$rest"}/${'$'}{rest%"${'$'}{rest#??}"}/$1; }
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
oid=${'$'}{oid%% *}
if [ "$oid" = "$(git cat-file blob ":0:$path" 2>/dev/null | oid_in)" ]; then git cat-file blob ":0:$path"; exit; fi
[ "$mode" = clean ] || give "$file"
# It was committed before its path came under Git LFS.
[ "$(git hash-object --stdin <"$file")" != "$(git rev-parse -q --verify ":0:$path")" ] || give "$file"
printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %s\n' "$oid" $(wc -c <"$file")
locate "$oid"
own_store
mkdir -p "$store/${'$'}{place%/*}"
mv -f "$file" "$store/$place"
`;

/** Defines `use_lfs CONFIG MODE`, which sets the filter up in a settings file if the session has content in Git LFS. */
export const usingLfs: string = String.raw`
use_lfs() {
  [ -f "$start/lfs-filter" ] || return 0
  filter="sh '$(printf %s "$start/lfs-filter" | sed -e "s/'/'\\\\''/g" -e 's/%/%%/g')'"
  git config -f "$1" filter.lfs.smudge "$filter smudge %f"
  git config -f "$1" filter.lfs.clean "$filter $2 %f"
  git config -f "$1" filter.lfs.required true
  # The real one, too, then leaves a pointer where another commit's content is not here.
  git config -f "$1" lfs.skipDownloadErrors true
}
`;

// The file `pointers` holds pairs: where the content belongs, and the path that needs it.
const whereLacking = (action: string): string =>
  `xargs -0 -n 200 sh -c 'while [ $# -gt 1 ]; do [ -f "$0/$1" ] || ${action}; shift 2; done' "$bare/lfs/objects"`;

/** Prints the content that the shipment in `$1` needs and the bare copy lacks. */
export const lackingContent: string = `${whereLacking('echo "$1"')} <"$1/pointers"`;

/**
 * Takes the content in `$shipment` into the bare copy, by way of `$aside`. It prints a path whose content is still
 * missing as it refuses, unless that file only reads like a pointer.
 */
export const receiveContent: string = `
mkdir -p "$shipment/lfs" "$bare/lfs" "$scratch"
mv "$shipment/lfs" "$aside/"
unset TAR_OPTIONS
for archive in "$shipment"/*.tar; do [ ! -f "$archive" ] || tar -xof "$archive" -C "$aside/lfs"; done
for object in "$aside"/lfs/*/*/*; do
  [ -f "$object" ] || continue
  place=$bare/lfs/objects/${'$'}{object#"$aside"/lfs/}
  mkdir -p "${'$'}{place%/*}"
  mv -f "$object" "$place"
done
${whereLacking('printf "%s\\0" "$2"')} <"$shipment/pointers" >"$scratch/lacking"
if [ -s "$scratch/lacking" ]; then
  export GIT_DIR="$bare" GIT_INDEX_FILE="$scratch/index"
  git read-tree "$base"
  xargs -0 git check-attr --cached filter -- <"$scratch/lacking" >"$scratch/attributes"
  unset GIT_DIR GIT_INDEX_FILE
  if sed -n '/: filter: lfs$/{s///p;q;}' "$scratch/attributes" | grep ''; then rm -rf "$aside"; exit ${exits.noContent}; fi
fi
printf %s "$lfs_filter" >"$aside/$start/lfs-filter"
`;
