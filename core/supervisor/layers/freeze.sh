# Moves directories of a folder into a new layer. The folder looks the same after each step, so a crash loses nothing.
# The paths start with the `above` directories that hold those, outermost first.
. ./overlay.sh
folder=$1 most=$2 layer=$3 flat=$4 above=$5; shift 5

# The claim is linked before the layer can be seen, and counts only once the layer is there.
add_layer() {
  : >layers/new/claims && ln layers/new/claims layers/new-claim && mv -T layers/new "$shelf/$1" &&
    sync "$shelf/$1" "$shelf" || return
  last=100000
  for claim in "layers/$folder"/[0-9]*; do
    [ ! -e "$claim" ] || { last=${claim##*/}; last=${last%-*}; }
  done
  mv -T layers/new-claim "layers/$folder/$((last + 1))-$1" && sync "layers/$folder"
}
begin_layer() { rm -rf layers/new layers/new-claim && mkdir -m 700 layers/new && mkdir -p "$shelf"; }

# The directory itself goes down, since it may bear the mark that hides older layers. What it holds comes back up.
sink() {
  mv -T "$folder/$1" "$files/$1" || return
  mkdir "$folder/$1" || { mv -T "$files/$1" "$folder/$1"; return 1; }
  chmod --reference="$files/$1" "$folder/$1" &&
    find "$files/$1" -mindepth 1 -maxdepth 1 -exec mv -t "$folder/$1" -- {} +
}

note_times() {
  n=0
  for path do
    [ "$n" -le "$above" ] || return 0
    n=$((n + 1))
    if [ "$times" = keep ]; then touch -r "$folder/$path" "layers/times/$n"; else touch -r "layers/times/$n" "$folder/$path"; fi
  done
}

split() {
  files=$shelf/$layer/files
  begin_layer && mkdir layers/new/files && mkdir -p layers/times && add_layer "$layer" || return
  times=keep; note_times . "$@"
  left=$above
  for path do
    if [ "$left" -gt 0 ]; then sink "$path"; else mv -T "$folder/$path" "$files/$path"; fi || return
    left=$((left - 1))
  done
  times=restore; note_times . "$@"
}

# The oldest go first: what is left of them never shows more than all did.
flatten() {
  set -- "layers/$folder"/[0-9]*
  [ $# -gt "$most" ] || return 0
  if ! { begin_layer && copy_merged "$folder" '' layers/new/files && sync -f . && add_layer "$flat"; }; then
    rm -rf layers/new
    return 1
  fi
  for claim do rm "$claim" || return; done
}

# A jail that is left without its files must not go on.
end_jail() {
  # shellcheck disable=SC3013 # dash, bash and BusyBox all have it.
  read -r pid <layers/jail.pid && [ "/proc/$pid/ns/mnt" -ef /proc/self/ns/mnt ] && kill -KILL "$pid"
  echo 'its jail was ended, since its files could not be mounted again. Resume it.' >&2
  exit 1
}

if [ ! -e layers/merged/workspace ]; then
  is_released "$folder" || exit 0
  split "$@" && flatten
  exit
fi
# Escalated commands have mounts of their own, and an open file keeps this one. Then the files are copied instead.
[ ! -e layers/escalated.pid ] && umount -nci "layers/merged/$folder" || exit 0
if why=$(is_released "$folder" 2>&1); then split "$@" && flatten
else is_for_space "$why" || end_jail; fi
status=$?
mount_folder "$folder" || end_jail
exit "$status"
