# What an update to a published branch adds to the plan.
. ./history.sh
: "${plan=}${old=}${new=}${new_files=}${head=}"

# The user's uncommitted work leaves the checkout with the base. What stayed of it would count as the agent's, and be published.
require_work_apart() {
  case $(git cat-file commit "$old") in *'<snapshot@sandbay.invalid>'*'Working tree') ;; *) return 0 ;; esac
  ! grep -qxF "$old" "$private/published" 2>/dev/null || return 0
  paths_between -z "$old^" "$old" | as_lines >"$scratch/uncommitted"
  grep -Fxf "$scratch/uncommitted" "$plan/conflicts" >"$scratch/entangled" || :
  if [ -n "$head" ]; then
    paths_between --diff-filter=A "$old^" "$old" >"$scratch/uncommitted"
    git rev-list "$head" "^$old" | paths_between --stdin | grep -Fxf "$scratch/uncommitted" >>"$scratch/entangled" || :
  fi
  [ ! -s "$scratch/entangled" ] ||
    refuse "the agent changed your uncommitted work in \"$(head -n 1 "$scratch/entangled")\", which was never published. Have that change undone"
}

plan_branch() {
  require_work_apart
  # The branch may lack commits of the source that the session had. The way back must not take that for the agent's doing.
  trunk=$base
  [ ! -f "$private/trunk" ] || read -r trunk <"$private/trunk"
  git merge-base "$trunk" "$new" >"$plan/private/trunk" || echo "$trunk" >"$plan/private/trunk"
  # Leaving one branch for another drops its commits, so publishing there again would undo them.
  if [ -f "$private/published" ] && { [ ! -f "$private/trunk" ] || is_ancestor "$base" "$new"; }; then
    cp "$private/published" "$plan/private/"
  fi
  echo "$new" >>"$plan/private/published"
  echo "$(git rev-parse "$new_files^{tree}") $new $new" >>"$plan/private/handed"
}
