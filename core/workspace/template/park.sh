# Turns a session that is set up into a prepared checkout, described in the directory `$1`. `$2` is the digest of
# its inputs. `$3` is the history that stays: `all`, or if other sandboxes will get copies, `published` or `none`.
. ../scripts/discard.sh
. ../scripts/submodules.sh

# One that stood in for a tracked file gives way to that.
remove_included() {
  [ -s "$private/local" ] || return 0
  xargs -0 rm -rf -- <"$private/local"
  xargs -0 sh -c 'for path do case $path in */*) printf "%s\0" "${path%/*}" ;; esac; done' sandbay <"$private/local" |
    xargs -0 rmdir -p -- 2>/dev/null || :
  git --git-dir="$private" --work-tree=. checkout-index -q -z --stdin <"$private/local" || :
}

# Later runs must not find this run's uncommitted work, or its branch, among git's objects. Only the default branch
# as `origin` has it stays: each of them gets that anyway, and is spared the transfer.
published_tip() {
  for refs in "$bare"/starts/*/git; do
    default=$(sed 's/^ref: //' "$refs/refs/remotes/origin/HEAD" 2>/dev/null) || default=
    for wanted in "$default" refs/remotes/origin/main refs/remotes/origin/master; do
      while read -r id ref; do
        [ "$ref" != "$wanted" ] || { echo "$id"; return; }
      done <"$refs/packed-refs"
    done
  done
}
forget_history() {
  case $bare in "${state%/*}"/*) ;; *) return 0 ;; esac
  tip=
  # A copy that lacks some history spares a later run no transfer.
  [ "$1" = none ] || [ -s "$bare/shallow" ] || [ -f "$bare/partial" ] || tip=$(published_tip)
  [ -n "$tip" ] || { rm -rf "$bare"; return; }
  export GIT_DIR="$bare"
  if [ -d "$bare/lfs" ]; then
    for oid in $(git diff-tree -r --patch "$tip" "$base" | sed -n 's/^+oid sha256:\([0-9a-f]\{64\}\)$/\1/p'); do
      rm -f "$bare"/lfs/objects/*/*/"$oid"
    done
  fi
  rm -rf "$bare/starts" "$bare/refs/sandbay" "$bare/packed-refs"
  git update-ref "refs/sandbay/v1/commits/$tip" "$tip"
  mkdir -p "$scratch/pack"
  echo "$tip" | git pack-objects -q --revs --delta-base-offset "$scratch/pack/pack" >/dev/null
  rm -rf "$bare/objects/pack"
  mv "$scratch/pack" "$bare/objects/"
}

kept=$1 new=$scratch/kept home=${HOME-}
lock_session
require_claim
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
  for part in hooks modules; do [ ! -d ".git/$part" ] || mv ".git/$part" "$parts/git/"; done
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
[ "$3" = all ] || each forget_history "$3"
# A root that outlives its sandboxes may hold an earlier one that no session took.
if mv "$kept/repositories" "$scratch/earlier" 2>/dev/null; then
  read -r earlier <"$kept/name"
  case $earlier in prepared-*) rm -rf "${state%/*}/${earlier:?}" ;; esac
fi
rm -rf "$kept"
mkdir -p "${kept%/*}"
mv "$new" "$kept"
