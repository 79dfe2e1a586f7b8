import { hideWorktrees, keepSparse, locating } from './agent.ts';
import { leavingOut } from './left-out.ts';
import { flatten, graftFetched, listInSubmodules } from './submodules.ts';

/*
 * A snapshot is the tree of the files as they stand. It is made in a git directory of Sandbay's own, so
 * the agent's index, settings and hooks play no part. The kept index holds `$from` and nothing else, and
 * each snapshot works on a copy: unchanged files are not read, and no snapshot depends on another.
 * New objects go to the scratch directory, so a snapshot leaves nothing on the disk unless it calls `keep_objects`.
 *
 * Paths gather in two lists, `gone` and `present`, in git's quoted form, one a line. Each process costs
 * a good part of a `git status`, so the rarer steps run only when something calls for them.
 */

// git only warns of what it cannot read and of names that it refuses, and leaves them out.
export const strictly: string = `
strictly() {
  "$@" 2>"$scratch/warnings" || { cat "$scratch/warnings" >&2; exit 1; }
  heed_warnings
}
heed_warnings() {
  [ -s "$scratch/warnings" ] || return 0
  if grep -e 'could not open directory' -e 'Permission denied' "$scratch/warnings" >&2; then exit 1; fi
  if sed -n 's/^Ignoring path /Rename or remove this path, which git refuses: /p' "$scratch/warnings" | grep '' >&2; then
    exit 1
  fi
}
`;

// These print paths below the current directory. They spoil the index, so they are given a spare one.
const listings = String.raw`
enter() {
  sed "s/^/100644 $base${'\t'}/" "$1" >"$scratch/entries"
  strictly git update-index --index-info <"$scratch/entries"
}

# git lists a nested repository as "path/", and looks inside only once the index has an entry there.
list_untracked() {
  while :; do
    strictly list ls-files --others --exclude-per-directory=.gitignore --exclude='.sandbay-*.tmp' "$@" >"$scratch/paths"
    sed -n 's|/\("*\)$|/.sandbay-nested.tmp\1|p' "$scratch/paths" >"$scratch/stand-ins"
    [ -s "$scratch/stand-ins" ] || break
    enter "$scratch/stand-ins"
  done
  cat "$scratch/paths"
}

# The files that the HEAD of the git directory $1 adds to the commit $2, and that are still there.
# Its refs are in $3. They are read by hand where that is simple, which spares a process and the agent's settings.
list_committed() {
  head=
  [ ! -f "$1/HEAD" ] || read -r head <"$1/HEAD" || :
  case $head in 'ref: '*) ref=$3/${'$'}{head#ref: }; head=; [ ! -f "$ref" ] || read -r head <"$ref" || : ;; esac
  # A branch may have no commit yet, and a damaged repository must not hold the files back.
  case $head in '' | *[!0-9a-f]*) head=$(theirs --git-dir="$1" rev-parse -q --verify HEAD 2>/dev/null) || : ;; esac
  [ -n "$head" ] && [ "$head" != "$2" ] || return 0
  list diff-tree -r --diff-filter=AT "$2" "$head" >"$scratch/raw" 2>/dev/null || { [ ! -s "$scratch/raw" ]; return; }
  sed -e '/^:[0-7]* 160000/d' -e '/[${'\t'}/"][.]sandbay-[^/]*[.]tmp"*$/d' -e 's/^[^${'\t'}]*${'\t'}//' "$scratch/raw" >"$scratch/paths"
  [ -s "$scratch/paths" ] || return 0
  rm -f "$GIT_INDEX_FILE"
  enter "$scratch/paths"
  strictly list diff-files --ignore-submodules=dirty >"$scratch/raw"
  sed -n 's/^:[0-7]* 1[02]0[^${'\t'}]*${'\t'}//p' "$scratch/raw"
}

# The same for the repository in the current directory, if it is still one. Only this reads its objects.
list_committed_here() (
  locate . || exit 0
  export GIT_ALTERNATE_OBJECT_DIRECTORIES="$common/objects"
  list_committed .git "$1" .git
)
`;

// One pass over the files. A changed entry reads "1 XY sub mode mode mode id id path": the third mode is the file's.
const scan = String.raw`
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
`;

// Local paths are matched exactly. The record is read after the scan, since a path is recorded before it is written.
const update = `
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
`;

// The copies keep the index's time, by which git knows the files that it must read to be sure.
// A link serves as a copy, since git replaces an index and never writes into it.
const copyIndex = `
mkdir -p "$scratch/objects/info"
printf '%s\\n' "$private/objects" >"$scratch/objects/info/alternates"
cd "$directory"
export GIT_DIR="$private" GIT_WORK_TREE=. GIT_INDEX_FILE="$scratch/index" GIT_OBJECT_DIRECTORY="$scratch/objects"
keep=yes
read_from
# The kept index only saves time, so one that is damaged is made again.
renew_index() {
  rm -f "$scratch/index"
  git read-tree "$from"
  cp -p "$scratch/index" "$scratch/kept"
  mv -f "$scratch/kept" "$private/index"
}
require_index() { git ls-files >/dev/null 2>&1 || renew_index; }
ln "$private/index" "$scratch/index" 2>/dev/null || cp -p "$private/index" "$scratch/index" 2>/dev/null || renew_index
`;

// The scan notes the files that it read and found unchanged. That holds only under the attributes of `$from`.
const keepIndex = `
if [ -n "$keep" ] && [ ! -s "$scratch/attributes" ] && [ "$scratch/index" -nt "$private/index" ]; then
  cp -p "$scratch/index" "$scratch/kept"
  mv -f "$scratch/kept" "$private/index"
fi
`;

// What the agent committed is in, even if it is ignored.
const listMore = `
GIT_INDEX_FILE=$scratch/spare
if [ -s "$scratch/nested" ] || [ -s "$scratch/replaced" ]; then
  cp -p "$scratch/index" "$scratch/spare"
  git update-index --force-remove --stdin <"$scratch/gone"
  : >"$scratch/worktrees"
  ${hideWorktrees}
  list_untracked --exclude-from="$scratch/worktrees" >>"$scratch/present"
  if grep -q '[.]gitattributes"*$' "$scratch/paths"; then echo >"$scratch/attributes"; fi
fi
if is_worktree; then list_committed "$admin" "$base" "$bare"; else list_committed_here "$base"; fi >>"$scratch/present"
${listInSubmodules}
GIT_INDEX_FILE=$scratch/index
`;

// Under new attributes an untouched file may be stored differently. read-tree makes git read them all again.
const rereadUnderNewAttributes = `
if [ -s "$scratch/attributes" ]; then
  tree=$(git write-tree)
  git read-tree "$tree"
  skip_sparse
  scan
  update
fi
`;

// A path that is still as a template's set-up left it has the same line in both diffs.
const withoutSetup = String.raw`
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
`;

// A session of format 1 commits into the bare copy, where its "git gc" could take an object away again.
const keepObjects = `
keep_objects() {
  mkdir -p "$private/objects/pack" "$scratch/objects/pack"
  { echo "$whole"; echo "^$base^{tree}"; sed 's/^/^/' "$private/packed" 2>/dev/null || :; } >"$scratch/range"
  git pack-objects -q --revs --non-empty --window=0 "$private/objects/pack/pack" <"$scratch/range" >/dev/null
  sync "$private/objects/pack" "$private/objects"
  echo "$whole" >"$private/packed"
}
`;

/**
 * Sets `$whole` to the files as they stand, `$tree` to those less what a template's set-up wrote, and
 * `$from`, which is `base` with the files of its submodules in their place.
 * Defines `patch`, which prints the patch from `$from` to `$tree`.
 */
export const snapshot: string = `
isolate
${flatten}${locating}${strictly}${listings}${scan}${leavingOut}${update}${withoutSetup}${keepObjects}
${copyIndex}${graftFetched}${keepSparse}
scan
${keepIndex}${listMore}
update
${rereadUnderNewAttributes}
whole=$(git write-tree)
without_setup "$whole"
tree=$own
patch() { git diff-tree -r -M --patch --binary --full-index "$from" "$tree"; }
`;
