# Takes stock of the root, less the paths after `$2`, with the patch in the directory `$1`. If there never was a
# session, `$2` says from when on files count, as `touch -t` takes it. Then it prints the report of each closed session.
. ./nested.sh

out=$1 oldest=$state/began home=${HOME-}
if [ -n "$2" ]; then
  make_directory "$scratch"
  oldest=$scratch/began sessionless=yes
  TZ=UTC touch -t "$2" "$oldest"
  hide_state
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
cd -P "${state%/*}/"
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
  gitdir=$bare common=$bare repository=${bare##*/} known=/dev/null since= name=
  repository=${repository%.git}
  for one in "$bare"/worktrees/*; do if is_session "$one"; then continue 2; fi; done
  inspect '' '' ''
done
say_patches
for one in "$state"/closed/*/report; do [ ! -f "$one" ] || { say closed "${one%/report}"; cat "$one"; }; done
