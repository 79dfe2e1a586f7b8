import { exits } from './prelude.ts';

/** Prints the commits that the bare copy holds, and `shallow` if it lacks some of their history. */
export const heldCommits: string = `
command -v git >/dev/null || { echo 'git is not installed in the sandbox' >&2; exit 1; }
isolate
mkdir -p "$state/tmp"
[ ! -s "$bare/shallow" ] || echo shallow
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

/**
 * Takes the bundle `$2`, if any, into the bare copy, whose object format is `$1`, and keeps the commits listed in `$3`.
 * The rest are shallow commits.
 */
export const receive: string = `${ownership}
format=$1 bundle=$2 commits=$3
shift 3
# Away from any repository that the root is in.
cd /
isolate
${makeBare}
[ -z "$bundle" ] || git --git-dir="$bare" -c core.hooksPath=/dev/null bundle unbundle "$bundle" >/dev/null
[ $# -eq 0 ] || printf '%s\\n' "$@" >>"$bare/shallow"
${pin}
`;
