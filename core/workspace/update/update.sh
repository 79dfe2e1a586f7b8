# Moves the base of each repository. It plans all of that aside, and one rename then makes the plan binding.
# `$1` is the record, `$2` a file for the report, and `$3` is set for a published branch: to the base that the caller
# knew before it looked that up. The rest are the arguments of `take_start`, with no commits for a repository that
# stays. It prints each base as it was, and then as it is.
# finish.sh comes first, since a snapshot has its own `obtain`.
. ./finish.sh
. ../scripts/lock.sh
. ../scripts/bases.sh
. ./modules.sh
. ./taken.sh
. ./files.sh
. ./published.sh

# Two snapshots of one working tree differ in their dates.
undated() { git --git-dir="$bare" cat-file commit "$1" | sed '/ <snapshot@sandbay[.]invalid> /s/>.*//'; }

# Sets `$old` to the commit that the agent's work stands on. That is the base, with two exceptions.
find_old() {
  old=$base
  # What is on a published branch is still the session's work, until the source has it.
  [ -n "$to_branch" ] || [ ! -f "$private/trunk" ] || read -r old <"$private/trunk"
  # The agent may have gone to a branch that an earlier update left behind.
  if [ -z "$head" ] || [ ! -f "$private/bases" ] || is_ancestor "$base" "$head"; then return; fi
  while read -r former; do
    if is_ancestor "$former" "$head"; then old=$former; return; fi
  done <"$private/bases"
}

# Sets the filter up in a copy, since a killed "git config" leaves a lock.
with_lfs() { cp "$1" "$2"; use_lfs "$2" "$3"; }
plan_lfs() {
  [ -f "$start/lfs-filter" ] || return 0
  if ! grep -q lfs-filter "$private/config"; then
    with_lfs "$private/config" "$plan/config" compare
    mv -f "$plan/config" "$private/config"
    if locate_checkout && ! is_worktree; then with_lfs "$common/config" "$plan/config" clean; fi
  fi
  match_pointers
}

plan_repository() {
  take_start "$@"
  [ -n "$commits" ] || return 0
  # Another update may have brought a later commit of the branch, which this one would take away again.
  [ "${to_branch:-$base}" = "$base" ] || exit "${exit_overtaken?}"
  new=${commits##* } plan=$plans/$repository head=
  mkdir -p "$plan/private"
  : >"$plan/began"
  : >"$plan/dropped"
  snapshot
  enter_workshop
  if [ "$(undated "$new")" = "$(undated "$base")" ]; then new=$base; fi
  if [ "$new" = "$base" ] && [ ! -f "$private/bases" ]; then rm -r "$plan"; return; fi
  if locate_checkout; then enter_history "$directory"; fi
  find_old
  if [ "$new" = "$base" ] && [ "$old" = "$base" ]; then rm -r "$plan"; return; fi

  old_files=$(flat_commit "$old" "$scratch/old")
  new_files=$(flat_commit "$new" "$scratch/new")
  each_module require_module "$scratch/new/missing"
  find_ground
  plan_lfs
  plan_files
  [ -z "$head" ] || plan_history "$plan/git"
  if [ -f "$private/start" ]; then
    [ -z "$head" ] || plan_other_refs "$plan/git" "$start/git/packed-refs"
    { echo "$new refs/heads/session/$name"; sed 1d "$start/git/packed-refs"; cat "$private/start"; } |
      awk '!seen[$0]++' >"$plan/private/start"
  fi
  plan_saved
  plan_modules
  plan_base
  if [ -n "$to_branch" ]; then plan_branch; else echo trunk >>"$plan/dropped"; fi
}
report_unresolved() { take_start "$@"; [ -z "$commits" ] || list_unresolved | sed "s/^/conflict $n /"; }

# A caller removes what it has been told with no lock, so each gets a file of its own. One that is left goes to the next.
hand_over() {
  for left in "$session"/updated.*; do
    [ -f "$left" ] || continue
    cat "$left" >>"$session/updated" || [ ! -e "$left" ]
    rm -f "$left"
  done
  [ -f "$session/updated" ] || return 0
  cat "$session/updated" >>"$report"
  mv "$session/updated" "$session/updated.${report##*/}"
}

record=$1 report=$2 to_branch=$3 plans=$scratch/plans
shift 3
cd /
find_identity "$@"
isolate
lock_session
each require_checkout
each print_base
mkdir -p "$plans"
each report_unresolved "$@" >"$report"
# A merge on top of markers would nest them.
[ -s "$report" ] || each plan_repository "$@"
if has_entries "$plans"; then
  with_bases "$record" "$plans" >"$plans/session.json"
  sync -f "$state"
  mv "$plans" "$session/update"
  sync "$session"
  finish ''
fi
hand_over
each print_base
