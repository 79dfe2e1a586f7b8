# Takes a shipment, if any, into the bare copy: a directory with `bundle`, `packed-refs` and any content in Git LFS.
# It keeps the listed commits. The arguments after the named ones are shallow commits.
. ./ownership.sh

# Takes the content in `$shipment` into the bare copy, by way of `$aside`. It prints a path whose content is still
# missing as it refuses, unless that file only reads like a pointer.
receive_content() {
  mkdir -p "$shipment/lfs" "$bare/lfs" "$scratch"
  mv "$shipment/lfs" "$aside/"
  unset TAR_OPTIONS
  for archive in "$shipment"/*.tar; do [ ! -f "$archive" ] || tar -xof "$archive" -C "$aside/lfs"; done
  for object in "$aside"/lfs/*/*/*; do
    [ -f "$object" ] || continue
    place=$bare/lfs/objects/${object#"$aside"/lfs/}
    mkdir -p "${place%/*}"
    mv -f "$object" "$place"
  done
  xargs -0 -n 200 sh -c 'while [ $# -gt 1 ]; do [ -f "$0/$1" ] || printf "%s\0" "$2"; shift 2; done' "$bare/lfs/objects" \
    <"$shipment/pointers" >"$scratch/lacking"
  if [ -s "$scratch/lacking" ]; then
    export GIT_DIR="$bare" GIT_INDEX_FILE="$scratch/index"
    git read-tree "$base"
    xargs -0 git check-attr --cached filter -- <"$scratch/lacking" >"$scratch/attributes"
    unset GIT_DIR GIT_INDEX_FILE
    if sed -n '/: filter: lfs$/{s///p;q;}' "$scratch/attributes" | grep ''; then rm -rf "$aside"; exit "$exit_noContent"; fi
  fi
  printf %s "$lfs_filter" >"$aside/$start/lfs-filter"
}

format=$1 shipment=$2 commits=$3 start=$4 origin_head=$5 partial=$6 lfs_filter=$7
shift 7
# Away from any repository that the root is in.
cd /
isolate
# Built aside and renamed, so that of several opens at once one wins and none sees half a repository.
if [ ! -f "$bare/sandbay" ]; then
  aside=$scratch
  case $bare in "$state"/*) ;; *) aside=${bare%/*}/.sandbay-$instance.tmp ;; esac
  new=$aside/${bare##*/}
  git init -q --bare --template= --object-format="$format" "$new"
  make_directory "${bare%/*}/"
  printf '%s\n' "$repository $state" >"$new/sandbay"
  mv "$new" "${bare%/*}/" || [ -e "$bare" ]
  [ "$aside" = "$scratch" ] || rm -rf "$aside"
fi
is_our_copy || exit "$exit_occupied"
[ -n "$shipment" ] || exit 0
[ -z "$partial" ] || : >"$bare/partial"
git --git-dir="$bare" -c core.hooksPath=/dev/null bundle unbundle "$shipment/bundle" >/dev/null
[ $# -eq 0 ] || printf '%s\n' "$@" >>"$bare/shallow"

# git takes it that a remote has whatever a marked pack lacks. No ref here holds a tag's object, so packs are
# marked to outlast the "git gc" of a session of format 1.
for pack in "$bare"/objects/pack/*.pack; do
  [ ! -f "$bare/partial" ] || : >"${pack%.pack}.promisor"
  [ ! -d "$bare/worktrees" ] || : >"${pack%.pack}.keep"
done

# Renamed into place: "git update-ref", if killed, leaves a lock that would fail every later open of the commit.
make_directory "$bare/refs/sandbay/v1/commits"
for commit in $commits; do
  git --git-dir="$bare" cat-file -e "$commit^{commit}"
  echo "$commit" >"$bare/$instance.pin"
  mv -f "$bare/$instance.pin" "$bare/refs/sandbay/v1/commits/$commit"
done

# Built aside and renamed. It comes last, since it tells `create` that all the rest is there.
aside=$bare/$instance.tmp
mkdir -p "$aside/$start/git/refs/remotes/origin" "$bare/starts"
mv "$shipment/packed-refs" "$aside/$start/git/"
[ -z "$origin_head" ] || echo "ref: $origin_head" >"$aside/$start/git/refs/remotes/origin/HEAD"
if [ -n "$lfs_filter" ]; then receive_content; fi
mv "$aside/$start" "$bare/starts/" 2>/dev/null || [ -d "$bare/starts/$start" ]
rm -rf "$aside"
