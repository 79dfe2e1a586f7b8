# Lists here have one path a line, after "./", with \001 for a line break in a name. They are in `$work`:
#   entries   files and folders that no patch holds
#   old       those of them, or of their parents, in which only what is newer than `$marker` counts
#   skipped   files and folders that are accounted for elsewhere
# `save_extras PREFIX TREE` adds to `$out/extras.patch` the files that fit, as a patch
# from TREE, with paths below PREFIX. `list_outside DIRECTORY PATH...` prints all in it that is none of the PATHs.
. ./choose.sh
. ../scripts/nest.sh

# Files may vanish meanwhile. What cannot be read is named, if it is new.
as_lines() { tr '\n\0' '\001\n'; }
as_arguments() { tr '\001\n' '\n\0'; }
walk() {
  [ -s "$1" ] || return 0
  if as_arguments <"$1" | marker=$marker xargs -0 sh -c "exec find \"\$@\" $2" sandbay 2>"$work/complaints"; then return; fi
  if [ ! -s "$work/complaints" ] || grep -v -e 'No such file' -e 'Not a directory' -e 'Permission denied' "$work/complaints" >&2; then exit 1; fi
  sed -n "s/^[a-z]*: '\{0,1\}\(.*[^']\)'\{0,1\}: Permission denied$/\1/p" "$work/complaints" >>"$work/denied"
}
list_files() {
  awk 'BEGIN { work = ENVIRON["work"]; while ((getline line <(work "/old")) > 0) known[line] = 1 }
    { path = $0; while (!(path in known) && sub(/\/[^\/]*$/, "", path)); print >(work ((path in known) ? "/before" : "/after")) }' "$work/entries"
  wanted='-name .git -prune -o "(" -type f -o -type l ")" ! -name ".sandbay-*.tmp"'
  walk "$work/before" "$wanted"' -newer "$marker" -print0' >"$work/found"
  walk "$work/after" "$wanted -print0" >>"$work/found"
  as_lines <"$work/found" >"$work/files"
}

skip() { case $1 in "$PWD"/*) printf '%s\n' ".${1#"$PWD"}" >>"$work/skipped" ;; esac; }
name_denied() {
  [ -s "$work/denied" ] || return 0
  while IFS= read -r path; do
    printf '%s\n' "$path" >>"$work/skipped"
    [ "$marker" -nt "$path" ] || say unsaved "$prefix${path#./}"
  done <"$work/denied"
  rm "$work/denied"
}
save_extras() {
  prefix=$1/
  [ "$1" != . ] || prefix=
  [ -s "$work/entries" ] || return 0
  list_files
  name_denied
  [ -s "$work/files" ] || return 0
  choose "$work/files" 0
  [ -s "$work/chosen" ] || return 0
  mv "$work/chosen" "$work/files"
  walk "$work/files" '-prune -type f -exec wc -c {} +' >"$work/sizes"
  name_denied
  choose "$work/files" 1
  [ -s "$work/chosen" ] || return 0
  as_arguments <"$work/chosen" >"$work/found"
  (
    export GIT_INDEX_FILE="$work/index" GIT_WORK_TREE=.
    git read-tree "${2:---empty}"
    from=$(git write-tree)
    strictly git update-index --add --remove --replace -z --stdin <"$work/found"
    tree=$(git write-tree) key=$1
    nest
    git diff-tree -r --patch --binary --full-index "$from" "$tree" >>"$out/extras.patch"
  )
}
list_outside() (
  parent=$1
  shift
  for child in "$parent"/* "$parent"/.[!.]* "$parent"/..?*; do
    [ -e "$child" ] || [ -L "$child" ] || continue
    holds=
    for other do
      if [ "$child" -ef "$other" ]; then continue 2; fi
      while [ ! -L "$child" ] && [ "$other" != "${other%/*}" ]; do
        other=${other%/*}
        [ ! "$child" -ef "$other" ] || holds=yes
      done
    done
    if [ -n "$holds" ]; then list_outside "$child" "$@"; else printf '%s\0' "$child"; fi
  done
)
