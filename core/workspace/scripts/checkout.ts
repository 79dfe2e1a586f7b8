import { limits } from '../../../spec/limits.ts';
import { loading } from './checkpoints.ts';
import { exits } from './prelude.ts';
import { snapshot } from './snapshot.ts';

// Puts both trees below the repository's key. A prefix option of git would miss the lines of a rename.
export const nesting: string = String.raw`
below() { printf '040000 tree %s\t%s\0' "$(git rev-parse "$2^{tree}")" "$1" | git mktree -z; }
nest() {
  rest=./$key
  while [ "$key" != . ] && [ "$rest" != . ]; do
    from=$(below "${'$'}{rest##*/}" "$from")
    tree=$(below "${'$'}{rest##*/}" "$tree")
    rest=${'$'}{rest%/*}
  done
}
`;

/** Runs `action` for each repository, with `$from` at the checkpoint `$2`. It may add to the file `$1`. */
const comparing = (action: string): string => `${loading}${nesting}
each_large() {
  within=$key/
  [ ! -s "$scratch/large" ] || while IFS= read -r path; do "$1" "\${within#./}$path"; done <"$scratch/large"
}
compare() {
  require_checkout
  require_checkpoint "$2"
  ${snapshot}
  load_checkpoint "$2"
  from=$saved
  ${action}
}
each compare "$@"
`;

/** Starts the line by which a patch names a file that it does not hold. */
export const leftOut: string = `# Not in this patch, as it is over ${limits.patchedFileBytes / 2 ** 20} MiB:`;

/**
 * Writes the patch, and prints what it leads from and to in each repository. On success it leaves its
 * scratch directory, `$1.d`, to be removed with the patch, which spares a process.
 */
export const writePatch: string = `
scratch=$1.d
# git apply passes over such a line.
name_large() { printf '${leftOut} %s\\n' "$1"; }
${comparing('if [ -n "$2" ]; then echo "$from $tree"; else echo "$base $tree"; fi; nest; { each_large name_large; patch; } >>"$1"')}
trap - EXIT
`;

/** Writes the status and path of each changed file. */
export const writeFileList: string = `
list_large() { if git cat-file -e "$from:$1" 2>/dev/null; then printf 'M\\0%s\\0' "$1"; else printf 'A\\0%s\\0' "$1"; fi; }
${comparing('nest; { git diff-tree -r -M -z --name-status "$from" "$tree"; each_large list_large; } >>"$1"')}`;

/** Writes the diff of the path `$3` as one reads it, without the content of binary files. */
export const writeDiff: string = comparing(
  'nest; GIT_LITERAL_PATHSPECS=1 git -c core.quotePath=false diff-tree -r -M --patch "$from" "$tree" -- "$3" >>"$1"',
);

export const reading: string = `
base_tree() { git --git-dir="$private" rev-parse "$from^{tree}"; }
is_read() { [ "$1" = "$(cat "$private/read" 2>/dev/null)" ] || [ "$1" = "$(base_tree)" ]; }
`;

/**
 * Notes that the patch in the file `$1` has reached the caller, and removes it. The rest is what `writePatch`
 * printed. A patch from a checkpoint counts only if all before the checkpoint was read.
 * It does without `each`, whose subshells would double its time.
 */
export const markRead: string = `${reading}
taken=$1 n=0
shift
while [ $n -lt $count ] && is_this_session; do
  use $n
  if [ "$1" = "$base" ] || { isolate; read_from; is_read "$1"; }; then echo "$2" >"$private/read"; fi
  shift 2
  n=$((n + 1))
done
exec rm -rf "$taken" "$taken.d"
`;

/** Records the file `$1` as local, below the directories that follow, under the path that git will see it by. */
export const recordLocalFile: string = String.raw`
each require_checkout
cd -P "$top"
inside=$PWD
enter() {
  [ -d "./$1" ] || mkdir -p "./$1"
  cd -P "./$1"
  case $PWD/ in "$inside"/*) ;; *) exit ${exits.outside} ;; esac
}
file=$1
shift
for part do enter "$part"; done
[ ! -d "./$file" ] || exit ${exits.isDirectory}
path=$PWD/$file
note() {
  cd -P "$directory"
  case $path in "$PWD"/*) printf '%s\0' "${'$'}{path#"$PWD"/}" >>"$private/local" ;; esac
}
each note
# A write would follow a link, and change a file that is not local.
[ ! -L "./$file" ] || rm "./$file"
`;

/** Notes the sum of the local file `$1` as the caller wrote it. */
export const noteWritten: string = `
note() {
  case $1 in "$directory"/*) ;; *) return ;; esac
  sum=$(git --git-dir="$private" hash-object --no-filters "$1")
  printf '%s\\t%s\\n' "$sum" "./\${1#"$directory"/}" >>"$private/written"
}
isolate
each note "$1"
`;
