# Gives a session that has no files yet those of the prepared checkout that `$1` describes, and prints `adopted`.
# If another session has taken them, or they were prepared from other inputs than `$2`, it checks new ones out.
. ../scripts/lock.sh
. ../scripts/submodules.sh

# The session's directory is there already, with a `.git` for each repository.
merge() {
  for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
    [ -e "$entry" ] || [ -L "$entry" ] || continue
    if [ -d "$2/${entry##*/}" ] && [ -d "$entry" ] && [ ! -L "$entry" ]; then merge "$entry" "$2/${entry##*/}"
    else mv "$entry" "$2/"; fi
  done
  rmdir "$1"
}

# A directory that holds a shared layer cannot be renamed. Layered storage mounts its overlays under this name.
is_layered() { df -P "$files" 2>/dev/null | grep -q '^sandbay '; }
# Only then does `..` lead to the same place by either name.
is_beside() { [ "${top%/*}" = "${files%/*}" ] && [ ! -L "$top" ]; }

# The files stay where they are, and the session's directory becomes a link to them.
adopt_in_place() {
  : >"$session/directory.ours"
  mv -T "$top" "$scratch/laid-out"
  # Another session may have taken the name in this moment.
  ln -sT "${files##*/}" "$top" || { rm "$session/directory.path"; exit 1; }
  merge "$scratch/laid-out" "$files"
  rm "$session/directory.ours" "$kept/name"
}

# A link serves the paths that programs follow. pnpm compares these as text, and would install again.
tell_pnpm() (
  cd -P "$top"
  WAS=$(cat "$kept/directory.path") NOW=$PWD HOME_WAS=$(cat "$kept/home.path") HOME_NOW=$home
  export WAS NOW HOME_WAS HOME_NOW
  while IFS= read -r modules; do
    for file in "$modules/.modules.yaml" "$modules"/.pnpm-workspace-state*.json; do
      [ -f "$file" ] || continue
      awk 'function swap(text, was, now,  at, done) {
        while (was != "" && (at = index(text, was))) {
          done = done substr(text, 1, at - 1) now; text = substr(text, at + length(was))
        }
        return done text
      }
      { print swap(swap($0, ENVIRON["WAS"], ENVIRON["NOW"]), ENVIRON["HOME_WAS"], ENVIRON["HOME_NOW"]) }' <"$file" >"$scratch/told"
      cat "$scratch/told" >"$file"
    done
  done <"$kept/node-modules"
)

# Given two trees, read-tree writes only the paths in which they differ. The rest keep their times, and what
# set-up made of them. A copied file looks changed to git until it has been read, which the refresh does once.
refresh() { git update-index -q --ignore-submodules --refresh; }
refresh_module() (cd "$directory/$2"; refresh)
make_empty() { mkdir -p "$directory/$2"; }
restore_git() {
  merge "$1/git" .git
  while read -r setting value; do
    git config --get "$setting" >/dev/null || git config -- "$setting" "$value"
  done <"$1/settings"
}
bring_files() {
  cd "$directory"
  read_from
  (
    export GIT_DIR="$private" GIT_WORK_TREE=.
    was=
    if [ -d "$taken/$n" ]; then
      mv "$taken/$n/index" "$private/index"
      # These trees name the files of the run that prepared them, so they must not outlast this script.
      mkdir -p "$scratch/objects/info"
      printf '%s\n' "$private/objects" >"$scratch/objects/info/alternates"
      export GIT_OBJECT_DIRECTORY="$scratch/objects"
      was=$(git write-tree --missing-ok)
      refresh
    fi
    git -c checkout.workers=0 read-tree --reset -u ${was:+"$was"} "$from"
  )
  [ ! -d "$taken/$n" ] || restore_git "$taken/$n"
  [ -f "$private/flat" ] || { cp -p "$private/index" .git/index; return; }
  each_module make_empty "$private/missing"
  each_module refresh_module "$private/modules"
  refresh
}

kept=$1 taken=$scratch/taken home=${HOME-}
lock_session
require_claim
isolate
make_directory "$scratch"
read -r inputs <"$kept/inputs"
if mv "$kept/repositories" "$taken" 2>/dev/null; then
  read -r files <"$kept/name"
  case $files in prepared-*) files=${state%/*}/$files ;; *) echo "$kept is damaged" >&2; exit 1 ;; esac
  if [ "$inputs" = "$2" ] && [ -d "$files" ]; then
    if is_beside && is_layered; then adopt_in_place
    else merge "$files" "$top"; ln -s "$top" "$files"; fi
    tell_pnpm
    echo adopted
  else
    rm -rf "$taken" "$files" 2>/dev/null || rm -rf "$taken"
  fi
fi
each bring_files
