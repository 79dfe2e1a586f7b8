# A snapshot is the tree of the files as they stand. It is made in a git directory of Sandbay's own, so
# the agent's index, settings and hooks play no part. The kept index holds `$from` and nothing else, and
# each snapshot works on a copy: unchanged files are not read, and no snapshot depends on another.
# New objects go to the scratch directory, so a snapshot leaves nothing on the disk unless it calls `keep_objects`.
#
# Paths gather in two lists, `gone` and `present`, in git's quoted form, one a line. Each process costs
# a good part of a `git status`, so the rarer steps run only when something calls for them.
. ./left-out.sh

# One pass over the files. A changed entry reads "1 XY sub mode mode mode id id path": the third mode is the file's.
list_changed() { list status --porcelain=2 --untracked-files=all --no-renames --ignore-submodules=dirty; }
scan() {
  if list_changed >"$scratch/status" 2>"$scratch/warnings"; then heed_warnings
  else require_index; strictly list_changed >"$scratch/status"; fi
  cd "$scratch"
  sed -n -e '/^1 .[.]/d' -e '/^? \(.*[/"]\)\{0,1\}[.]sandbay-[^/]*[.]tmp"*$/d' \
    -e '/[ /"][.]gitattributes"*$/w attributes' -e '/^1 .M .... [0-7]* \(100[0-7]*\) \1 /w edited' \
    -e '/^1 .. .... [0-7]* [0-7]* 160000 /w replaced' -e '/^? .*\/"*$/{' -e 'w nested' -e d -e '}' \
    -e 's/^1 .. .... [0-7]* [0-7]* [01][06]0000 [^ ]* [^ ]* /-/' -e '/^-/{' -e 's/^-//w gone' -e d -e '}' \
    -e 's/^1 .. .... [0-7]* [0-7]* [0-7]* [^ ]* [^ ]* /? /' -e 's/^? //p' status >present
  cd "$directory"
}

# Local paths are matched exactly. The record is read after the scan, since a path is recorded before it is written.
update() {
  if [ -s "$private/local" ]; then
    GIT_INDEX_FILE=$scratch/none xargs -0 git -c core.quotePath=false check-attr local -- <"$private/local" >"$scratch/raw"
    sed 's/: local: [^ ]*$//' "$scratch/raw" >"$scratch/local"
  fi
  leave_out "$scratch/local"
  leave_out_large
  leave_out_untouched
  update_from "$scratch/gone" --force-remove
  update_from "$scratch/present" --remove
}
update_from() {
  paths=$1
  if [ -s "$1" ] && [ -s "$scratch/local" ]; then
    paths=$scratch/paths
    grep -vFxf "$scratch/local" "$1" >"$paths" || [ $? -eq 1 ]
  fi
  [ ! -s "$paths" ] || strictly git update-index --add --replace "$2" --stdin <"$paths"
}

# A path that is still as a template's set-up left it has the same line in both diffs.
without_setup() {
  own=$1
  [ -s "$private/setup.changes" ] || return 0
  git diff-tree -r "$from" "$1" >"$scratch/raw"
  grep -vFxf "$private/setup.changes" "$scratch/raw" >"$scratch/own" || [ $? -eq 1 ]
  sed 's/^:[0-7]* \([0-7]*\) [0-9a-f]* \([0-9a-f]*\) [A-Z]/\1 \2/' "$scratch/own" >"$scratch/entries"
  GIT_INDEX_FILE=$scratch/own-index git read-tree "$from"
  GIT_INDEX_FILE=$scratch/own-index git update-index --index-info <"$scratch/entries"
  own=$(GIT_INDEX_FILE=$scratch/own-index git write-tree)
}

# A session of format 1 commits into the bare copy, where its "git gc" could take an object away again.
keep_objects() {
  mkdir -p "$private/objects/pack" "$scratch/objects/pack"
  { echo "$whole"; echo "^$base^{tree}"; sed 's/^/^/' "$private/packed" 2>/dev/null || :; } >"$scratch/range"
  git pack-objects -q --revs --non-empty --window=0 "$private/objects/pack/pack" <"$scratch/range" >/dev/null
  sync "$private/objects/pack" "$private/objects"
  echo "$whole" >"$private/packed"
}

# The kept index only saves time, so one that is damaged is made again.
renew_index() {
  rm -f "$scratch/index"
  git read-tree "$from"
  cp -p "$scratch/index" "$scratch/kept"
  mv -f "$scratch/kept" "$private/index"
}
require_index() { git ls-files >/dev/null 2>&1 || renew_index; }

# The copies keep the index's time, by which git knows the files that it must read to be sure.
# A link serves as a copy, since git replaces an index and never writes into it.
copy_index() {
  mkdir -p "$scratch/objects/info"
  printf '%s\n' "$private/objects" >"$scratch/objects/info/alternates"
  cd "$directory"
  export GIT_DIR="$private" GIT_WORK_TREE=. GIT_INDEX_FILE="$scratch/index" GIT_OBJECT_DIRECTORY="$scratch/objects"
  keep=yes
  read_from
  ln "$private/index" "$scratch/index" 2>/dev/null || cp -p "$private/index" "$scratch/index" 2>/dev/null || renew_index
}

# A missing submodule that the agent has fetched is compared with its recorded commit, like any other.
obtain() {
  [ -e "./$2/.git" ] || return
  git cat-file -e "$1" 2>/dev/null && return
  theirs --git-dir="./$2/.git" cat-file -e "$1" 2>/dev/null || return
  printf '%s\n' "--shallow $1" "$1" | theirs --git-dir="./$2/.git" pack-objects -q --revs --stdout >"$scratch/pack" || exit
  GIT_OBJECT_DIRECTORY=$private/objects git index-pack --stdin <"$scratch/pack" >/dev/null || exit
}
graft_fetched() {
  if obtain "$1" "$2"; then graft "$1" "$2"; keep=
  else printf '%s %s\n' "$1" "$2" >>"$scratch/missing"; fi
}

# Sets `$whole` to the files as they stand, `$tree` to those less what a template's set-up wrote, and
# `$from`, which is `base` with the files of its submodules in their place.
snapshot() {
  isolate
  copy_index
  if [ -f "$private/flat" ]; then
    cp "$private/modules" "$scratch/modules"
    [ ! -s "$private/missing" ] || require_index
    each_module graft_fetched "$private/missing"
    [ -n "$keep" ] || { commit_index; from=$flat; }
  fi
  keep_all_sparse
  scan
  # The scan notes the files that it read and found unchanged. That holds only under the attributes of `$from`.
  if [ -n "$keep" ] && [ ! -s "$scratch/attributes" ] && [ "$scratch/index" -nt "$private/index" ]; then
    cp -p "$scratch/index" "$scratch/kept"
    mv -f "$scratch/kept" "$private/index"
  fi
  list_more
  update
  # Under new attributes an untouched file may be stored differently. read-tree makes git read them all again.
  if [ -s "$scratch/attributes" ]; then
    tree=$(git write-tree)
    git read-tree "$tree"
    skip_sparse
    scan
    update
  fi
  whole=$(git write-tree)
  without_setup "$whole"
  tree=$own
  require_same_base
}
# A snapshot takes no lock.
require_same_base() {
  latest=$base
  [ ! -f "$private/base" ] || read -r latest <"$private/base"
  [ -d "$session/update" ] || [ "$latest" != "$base" ] || return 0
  echo 'the checkout was updated meanwhile. Try again.' >&2
  exit 1
}
patch() { git diff-tree -r -M --patch --binary --full-index "$from" "$tree"; }
