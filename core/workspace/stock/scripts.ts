import { limits } from '../../../spec/limits.ts';
import { locating } from '../scripts/agent.ts';
import { nesting, reading } from '../scripts/checkout.ts';
import { lifetime } from '../scripts/lifetime.ts';
import { snapshot, strictly } from '../scripts/snapshot.ts';
import { extras } from './extras-script.ts';
import { nested } from './nested-script.ts';
import { stranded } from './stranded-script.ts';

// Scripts print a report, which report.ts reads: \037 parts the fields of a record, and \036 ends it.
const shared = String.raw`${locating}${strictly}${nesting}${extras}${stranded}${nested}
say() { printf %s "$1"; shift; [ $# -eq 0 ] || printf '\037%s' "$@"; printf '\036'; }
strand() { say stranded "$@"; }
# Sets $marker to a file as old as the end of the set-up of the session in $1, or else as its start.
find_marker() { for marker in "$1/setup.done" "$1/spare.json" "$1"/*.id; do [ ! -f "$marker" ] || break; done; }
# BusyBox's find compares whole seconds, and would miss what was written in the marker's own.
widen_marker() {
  case $(find --help 2>&1) in *BusyBox*) ;; *) return ;; esac
  mkdir -p "$scratch"
  touch -d "@$(($(date -r "$marker" +%s) - 1))" "$scratch/marker"
  marker=$scratch/marker
}
use_scratch_repository() {
  format=sha1
  [ ${'$'}{#base} -ne 64 ] || format=sha256
  export GIT_DIR="$work/git"
  git init -q --bare --template= --object-format=$format
}
`;

// What the caller wrote with `writeLocalFile` is no work of the agent's while it has the same sum.
const ignored = `
skip_written() {
  [ -s "$private/written" ] || return 0
  while IFS='\t' read -r _ path; do
    [ ! -f "$path" ] || [ ! -r "$path" ] || printf '%s\\n' "$path"
  done <"$private/written" >"$work/paths"
  git hash-object --no-filters --stdin-paths <"$work/paths" >"$work/sums"
  paste "$work/sums" "$work/paths" | grep -Fxf "$private/written" | cut -f 2- >>"$work/skipped"
}
skip_worktree() { skip "$2"; say worktree "$2"; }
save_ignored() {
  git ls-files -z --others --directory >"$work/found"
  [ ! -s "$private/local" ] || cat "$private/local" >>"$work/found"
  [ ! -s "$work/found" ] || as_entries "$work/found" >"$work/entries"
  if [ -f "$session/setup.done" ] && [ -s "$work/entries" ]; then
    for list in setup.untracked local; do [ ! -s "$private/$list" ] || as_entries "$private/$list"; done >"$work/old"
  fi
  skip_written
  save_extras "$key" "$tree"
}
`;

// Leaves `patch` and `extras.patch` in `$out`.
const taking = `${shared}${reading}${ignored}
take_repository() {
  ${snapshot}
  is_read "$tree" || say unread
  (nest; patch >>"$out/patch")
  cd -P .
  start_extras checkout
  [ ! -s "$scratch/large" ] || while IFS= read -r path <&4; do
    skip "$PWD/$path"
    strand "the file $PWD/$path, which is over ${limits.patchedFileBytes / 2 ** 20} MiB" cat "$PWD/$path"
  done 4<"$scratch/large"
  if locate_checkout; then each_worktree skip_worktree; fi
  save_ignored
  if locate_checkout; then
    each_worktree save_ignored_in_worktree
    known=$private/start since= place=
    [ -f "$known" ] || known=/dev/null
    [ "$key" = . ] || place=" in $directory"
    inspect "$directory" "$place" yes
  fi
  echo . >"$work/all"
  inspect_nested "$work/all"
}
# With several repositories, the session's directory has room for other files.
take_between() (
  [ "$key" != . ] && [ -d "$top" ] || exit 0
  isolate
  cd -P "$top"
  set --
  n=0
  while [ $n -lt $count ]; do use $n; set -- "$@" "$directory"; n=$((n + 1)); done
  start_extras between
  list_outside . "$@" | as_lines >"$work/entries"
  [ -s "$work/entries" ] || exit 0
  [ ! -f "$session/setup.done" ] || echo . >"$work/old"
  use_scratch_repository
  save_extras . ''
  inspect_nested "$work/entries"
)
find_marker "$session"
began=$marker
widen_marker
`;

const sayPatches = `
[ ! -s "$out/patch" ] || say patch
[ ! -s "$out/extras.patch" ] || say extras
`;

/** Takes stock of an open session, with its patches in the directory `$1`. */
export const takeOpen: string = `${taking}
out=$1
mkdir -p "$out"
each require_checkout
each take_repository
take_between
${sayPatches}`;

/**
 * Takes stock of the root, less the paths after `$2`, with the patch in the directory `$1`. If there never was a
 * session, `$2` says from when on files count, as `touch -t` takes it. Then it prints the report of each closed session.
 */
export const takeBeside: string = `${shared}
out=$1 oldest=$state/began home=\${HOME-}
if [ -n "$2" ]; then
  mkdir -p "$scratch"
  oldest=$scratch/began sessionless=yes
  TZ=UTC touch -t "$2" "$oldest"
  [ -s "$state/.gitignore" ] || echo '*' >"$state/.gitignore"
fi
shift 2
isolate
for one in "$state"/sessions/* "$state"/closed/*; do
  [ -f "$one/session.json" ] || continue
  find_marker "$one"
  [ -f "$marker" ] || marker=$one/session.json
  if [ ! -f "$oldest" ] || [ "$oldest" -nt "$marker" ]; then oldest=$marker; fi
done
marker=$oldest
# A session that is being set up has no record yet.
for one in "$state"/sessions/*/directory.path; do [ ! -f "$one" ] || set -- "$@" "$(cat "$one")"; done
cd -P "\${state%/*}/"
# In a home directory, these are the settings and logins of programs.
[ ! . -ef "$home" ] || set -- "$@" "$PWD"/.[!.]*
for one in "$state"/prepared/*/name; do [ ! -f "$one" ] || set -- "$@" "$PWD/$(cat "$one")"; done
start_extras beside
list_outside . "$state" "$@" >"$work/found"
if [ -s "$work/found" ]; then
  widen_marker
  as_lines <"$work/found" >"$work/entries"
  if [ -f "$state/earlier" ]; then as_lines <"$state/earlier"; else echo .; fi >"$work/old"
  mkdir -p "$out"
  use_scratch_repository
  save_extras beside-the-checkout ''
  inspect_nested "$work/entries"
fi
# The stashes and branches of sessions of format 1 outlive them.
for bare in "$state"/repositories/*.git; do
  [ -d "$bare/logs" ] || continue
  gitdir=$bare common=$bare repository=\${bare##*/} known=/dev/null since= name=
  repository=\${repository%.git}
  for one in "$bare"/worktrees/*; do if is_session "$one"; then continue 2; fi; done
  inspect '' '' ''
done
${sayPatches}
for one in "$state"/closed/*/report; do [ ! -f "$one" ] || { say closed "\${one%/report}"; cat "$one"; }; done
`;

/**
 * Keeps all that the session holds as the closed session that expires at `$2`, and then removes the checkouts.
 * `$1` is the time now, and `$3` the record.
 */
export const close: string = `${lifetime}
is_this_session || exit 0
lock_session
is_this_session || exit 0
${taking}
out=$scratch/entry
keep() { ! has_entries "$directory" || take_repository; }
strand() (
  mkdir -p "$out/stranded"
  file=$(mktemp "$out/stranded/XXXXXX") what=$1
  shift
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY
  { [ "$1" = cat ] && ln -f "$2" "$file" 2>/dev/null; } || "$@" >"$file"
  say kept "$what" "stranded/\${file##*/}"
)
cd /
if is_recorded; then
  mkdir -p "$out" "$state/closed"
  { each keep; take_between; ${sayPatches} } >"$out/report"
  if [ ! -f "$state/began" ] || [ "$state/began" -nt "$began" ]; then touch -r "$began" "$state/began"; fi
  if [ -s "$out/patch" ] || [ -s "$out/extras.patch" ] || [ -d "$out/stranded" ]; then
    if tr '\\036' '\\n' <"$out/report" | grep -qx unread; then : >"$out/unread"; fi
    printf '%s\\n' "$3" >"$out/session.json"
    printf '%s\\n' "$3" >"$out/spare.json"
    find "$out" -exec sync {} +
    mv "$out" "$state/closed/$2.\${scratch##*/}"
    sync "$state/closed" "$state"
  fi
  : >"$session/directory.ours"
  # If the record outlasted the files, they would read as deleted.
  rm "$session/session.json"
  sync "$session"
fi
discard
prune "$1"
# What killed callers left on its way in or out.
find "$state/tmp/." ! -name . -prune -mtime +1 -exec rm -rf {} + 2>/dev/null || :
`;
