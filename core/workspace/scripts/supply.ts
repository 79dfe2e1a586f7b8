import { receiveContent } from './lfs.ts';
import { exits } from './prelude.ts';

/** Prints the commits that the bare copy holds, `shallow` if it lacks some of their history, and `started` if it has the start `$1`. */
export const heldCommits: string = `
command -v git >/dev/null || { echo 'git is not installed in the sandbox' >&2; exit 1; }
isolate
mkdir -p "$state/tmp"
[ ! -s "$bare/shallow" ] && [ ! -f "$bare/partial" ] || echo shallow
[ ! -d "$bare/starts/$1" ] || echo started
[ ! -f "$bare/sandbay" ] || git --git-dir="$bare" for-each-ref --format='%(objectname)' refs/sandbay/v1/commits
`;

/** Defines `is_our_copy`. The file `sandbay` in a bare copy says for which sandbox and source it was made. */
export const ownership: string = `
is_our_copy() {
  [ -f "$bare/sandbay" ] || return 1
  case $bare in "$state/repositories/$repository.git") return 0 ;; esac
  maker=$(cat "$bare/sandbay")
  [ "$maker" != "$repository $state" ] || return 0
  # In a copy of a sandbox, the path that it was made under leads here too.
  case $bare in "\${state%/*}"/*) [ "\${maker#"$repository "}" -ef "$state" ] ;; *) return 1 ;; esac
}
`;

// Built aside and renamed, so that of several opens at once one wins and none sees half a repository.
const makeBare = `
if [ ! -f "$bare/sandbay" ]; then
  aside=$scratch
  case $bare in "$state"/*) ;; *) aside=\${bare%/*}/.sandbay-$instance.tmp ;; esac
  new=$aside/\${bare##*/}
  git init -q --bare --template= --object-format="$format" "$new"
  mkdir -p "\${bare%/*}/"
  printf '%s\\n' "$repository $state" >"$new/sandbay"
  mv "$new" "\${bare%/*}/" || [ -e "$bare" ]
  [ "$aside" = "$scratch" ] || rm -rf "$aside"
fi
is_our_copy || exit ${exits.occupied}
`;

// Renamed into place: "git update-ref", if killed, leaves a lock that would fail every later open of the commit.
const pin = `
mkdir -p "$bare/refs/sandbay/v1/commits"
for commit in $commits; do
  git --git-dir="$bare" cat-file -e "$commit^{commit}"
  echo "$commit" >"$bare/$instance.pin"
  mv -f "$bare/$instance.pin" "$bare/refs/sandbay/v1/commits/$commit"
done
`;

// git takes it that a remote has whatever a marked pack lacks. No ref here holds a tag's object, so packs are
// marked to outlast the "git gc" of a session of format 1.
const markPacks = `
for pack in "$bare"/objects/pack/*.pack; do
  [ ! -f "$bare/partial" ] || : >"\${pack%.pack}.promisor"
  [ ! -d "$bare/worktrees" ] || : >"\${pack%.pack}.keep"
done
`;

// Built aside and renamed. It comes last, since it tells `create` that all the rest is there.
const keepStart = `
aside=$bare/$instance.tmp
mkdir -p "$aside/$start/git/refs/remotes/origin" "$bare/starts"
mv "$shipment/packed-refs" "$aside/$start/git/"
[ -z "$origin_head" ] || echo "ref: $origin_head" >"$aside/$start/git/refs/remotes/origin/HEAD"
if [ -n "$lfs_filter" ]; then ${receiveContent}
fi
mv "$aside/$start" "$bare/starts/" 2>/dev/null || [ -d "$bare/starts/$start" ]
rm -rf "$aside"
`;

/**
 * Takes a shipment, if any, into the bare copy: a directory with `bundle`, `packed-refs` and any content in Git LFS.
 * It keeps the listed commits. The arguments after the named ones are shallow commits.
 */
export const receive: string = `${ownership}
format=$1 shipment=$2 commits=$3 start=$4 origin_head=$5 partial=$6 lfs_filter=$7
shift 7
# Away from any repository that the root is in.
cd /
isolate
${makeBare}
[ -n "$shipment" ] || exit 0
[ -z "$partial" ] || : >"$bare/partial"
git --git-dir="$bare" -c core.hooksPath=/dev/null bundle unbundle "$shipment/bundle" >/dev/null
[ $# -eq 0 ] || printf '%s\\n' "$@" >>"$bare/shallow"
${markPacks}${pin}${keepStart}
`;
