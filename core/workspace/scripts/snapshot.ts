/*
 * A snapshot is the tree of the files as they stand. It is made in a git directory of Sandbay's own, so
 * the agent's index, settings and hooks play no part. The kept index holds `base` and nothing else, and
 * each snapshot works on a copy: unchanged files are not read, and no snapshot depends on another.
 * Lists of paths are in git's quoted form, one a line, which `update-index` reads back.
 */

// The copies keep the index's time, by which git knows the files that it must read to be sure.
const copyIndex = `
mkdir -p "$scratch"
cd "$directory"
export GIT_DIR="$private" GIT_WORK_TREE=. GIT_INDEX_FILE="$scratch/index"
cp -p "$private/index" "$scratch/index"
git update-index -q --ignore-submodules --refresh
cp -p "$scratch/index" "$scratch/kept"
mv -f "$scratch/kept" "$private/index"
`;

// Enters paths with a stand-in for their content, which a later update replaces or removes.
const helpers = `
enter() { sed "s/^/100644 $base\t/" "$1" >"$scratch/entries"; git update-index --index-info <"$scratch/entries"; }
update() { [ ! -s "$2" ] || git update-index --add --replace "$1" --stdin <"$2"; }
`;

// What the agent committed is in, even if it is ignored. Status 1 means a branch with no commit yet.
const trackCommitted = `
head=$(git --git-dir="$admin" rev-parse -q --verify HEAD) || [ $? -eq 1 ]
if [ -n "$head" ] && [ "$head" != "$base" ]; then
  git diff-tree -r --diff-filter=A "$base" "$head" >"$scratch/raw"
  sed -e '/^:000000 160000/d' -e '/[\t/"][.]sandbay-[^/]*[.]tmp"*$/d' -e 's/^[^\t]*\t//' "$scratch/raw" >"$scratch/paths"
  enter "$scratch/paths"
fi
`;

const updateTracked = `
git diff-files --name-status --ignore-submodules=dirty >"$scratch/raw"
if [ -s "$scratch/raw" ]; then
  sed -n 's/^D.//p' "$scratch/raw" >"$scratch/paths"
  update --force-remove "$scratch/paths"
  sed -n 's/^[^D].//p' "$scratch/raw" >"$scratch/paths"
  update --remove "$scratch/paths"
fi
`;

// git lists a nested repository as "path/", and looks inside only once the index has an entry there.
const addUntracked = String.raw`
: >"$scratch/stand-ins"
while :; do
  git ls-files --others --exclude-per-directory=.gitignore --exclude='.sandbay-*.tmp' \
    >"$scratch/paths" 2>"$scratch/warnings" || { cat "$scratch/warnings" >&2; exit 1; }
  if [ -s "$scratch/warnings" ] && grep 'could not open directory' "$scratch/warnings" >&2; then exit 1; fi
  sed -n 's|/\("*\)$|/.sandbay-nested.tmp\1|p' "$scratch/paths" >"$scratch/nested"
  [ -s "$scratch/nested" ] || break
  # One that is listed twice has a name that git refuses.
  if [ -s "$scratch/stand-ins" ] && grep -Fxf "$scratch/stand-ins" "$scratch/nested" >&2; then exit 1; fi
  enter "$scratch/nested"
  cat "$scratch/nested" >>"$scratch/stand-ins"
done
update --remove "$scratch/paths"
update --force-remove "$scratch/stand-ins"
`;

const leaveOutLocalFiles = `
[ ! -s "$private/local" ] ||
  git --literal-pathspecs reset -q "$base" --pathspec-from-file="$private/local" --pathspec-file-nul
`;

/** Sets `$tree`, and defines `patch`, which prints the patch from `base` to it. */
export const snapshot: string = `
isolate
${copyIndex}${helpers}${trackCommitted}${updateTracked}${addUntracked}${leaveOutLocalFiles}
tree=$(git write-tree)
patch() { git diff-tree -r -M --patch --binary --full-index "$base" "$tree"; }
`;
