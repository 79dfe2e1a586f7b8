import { lifetime } from '../scripts/lifetime.ts';
import { requireClaim } from '../scripts/open.ts';
import { flatten } from '../scripts/submodules.ts';

// One that stood in for a tracked file gives way to that.
const removeIncluded = String.raw`
remove_included() {
  [ -s "$private/local" ] || return 0
  xargs -0 rm -rf -- <"$private/local"
  xargs -0 sh -c 'for path do case $path in */*) printf "%s\0" "${'$'}{path%/*}" ;; esac; done' sandbay <"$private/local" |
    xargs -0 rmdir -p -- 2>/dev/null || :
  git --git-dir="$private" --work-tree=. checkout-index -q -z --stdin <"$private/local" || :
}
`;

// Later runs must not find this run's uncommitted work among git's objects either.
const forgetUncommitted = String.raw`
forget_uncommitted() {
  case $bare in "${'$'}{state%/*}"/*) ;; *) return 0 ;; esac
  export GIT_DIR="$bare"
  [ "$(git log -1 --format=%ce "$base")" = snapshot@sandbay.invalid ] || return 0
  # A copy that lacks some history spares a later run no transfer.
  if [ -s "$bare/shallow" ] || [ -f "$bare/partial" ]; then rm -rf "$bare"; return; fi
  for oid in $(git diff-tree -r --root --patch "$base" | sed -n 's/^+oid sha256:\([0-9a-f]\{64\}\)$/\1/p'); do
    rm -f "$bare"/lfs/objects/*/*/"$oid"
  done
  for parent in $(git rev-parse "$base^@"); do git update-ref "refs/sandbay/v1/commits/$parent" "$parent"; done
  git update-ref -d "refs/sandbay/v1/commits/$base"
  mkdir -p "$scratch"
  git for-each-ref --format='%(objectname)' >"$scratch/tips"
  for refs in "$bare"/starts/*/git/packed-refs; do
    [ ! -f "$refs" ] || sed -n 's/^\([0-9a-f]*\) .*/\1/p' "$refs" >>"$scratch/tips"
  done
  mkdir "$scratch/pack"
  git pack-objects -q --revs --non-empty --delta-base-offset "$scratch/pack/pack" <"$scratch/tips" >/dev/null
  rm -rf "$bare/objects/pack"
  mv "$scratch/pack" "$bare/objects/"
}
`;

/**
 * Turns a session that is set up into a prepared checkout, described in the directory `$1`. `$2` is the digest of
 * its inputs. `$3` is set if other sandboxes will get copies of this one.
 */
export const park: string = `${lifetime}${flatten}${removeIncluded}${forgetUncommitted}
kept=$1 new=$scratch/kept home=\${HOME-}
lock_session
${requireClaim}
end_setup >/dev/null
isolate
detach_module() { rm -rf "$directory/$2/.git"; }
detach() {
  cd "$directory"
  remove_included
  parts=$new/repositories/$n
  mkdir -p "$parts/git"
  mv "$private/index" "$parts/"
  # Set-up may have installed hooks and drivers, or fetched submodules.
  for part in hooks modules; do [ ! -d .git/$part ] || mv .git/$part "$parts/git/"; done
  # Sandbay's own filter belongs to this session's commit.
  if git config -f "$private/config" filter.lfs.clean >/dev/null; then
    git config -f .git/config --remove-section filter.lfs 2>/dev/null || :
  fi
  git config -f .git/config --get-regexp '^(core[.]hookspath$|(submodule|merge|diff|filter)[.])' >"$parts/settings" || :
  rm -rf .git
  [ ! -s "$private/modules" ] || each_module detach_module "$private/modules"
}
each detach
cd -P "$top"
echo "$name" >"$new/name"
printf %s "$PWD" >"$new/directory.path"
printf %s "$home" >"$new/home.path"
find . -name node_modules -prune -print >"$new/node-modules" 2>/dev/null || :
echo "$2" >"$new/inputs"
cd /
# The session goes, and its files stay.
rm "$session/directory.path" "$session/pointer.path" "$session/setup.claim"
discard
[ -z "$3" ] || each forget_uncommitted
# A root that outlives its sandboxes may hold an earlier one that no session took.
if mv "$kept/repositories" "$scratch/earlier" 2>/dev/null; then
  read -r earlier <"$kept/name"
  case $earlier in prepared-*) rm -rf "\${state%/*}/$earlier" ;; esac
fi
rm -rf "$kept"
mkdir -p "\${kept%/*}"
mv "$new" "$kept"
`;
