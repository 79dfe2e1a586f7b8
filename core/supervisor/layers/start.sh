# Mounts the overlays unless they are there, and becomes the jail's keeper or the host of escalated commands.
. ./overlay.sh
side=$1; shift
fail() { printf 'sandbay-layers: %s\n' "$1" >&2; exit 1; }

if [ ! -e layers/merged/workspace ]; then
  # It is shared, so that a mount which freeze.sh replaces is replaced in the jail too.
  mount -nci -t tmpfs -o mode=700,size=64k sandbay layers/merged && mount -nci --make-shared layers/merged &&
    mkdir layers/merged/workspace layers/merged/home layers/merged/tmp &&
    mount -nci -o remount,ro sandbay layers/merged || exit
  for folder in workspace home; do
    # The overlay of a jail that has just ended takes a moment to go.
    tries=0
    until why=$(is_released "$folder" 2>&1); do
      ! is_for_space "$why" || fail "$why"
      tries=$((tries + 1))
      [ "$tries" -lt 30 ] || fail 'they are still mounted elsewhere. Stop the sandbox, and end what it left running.'
      sleep 0.1
    done
    why=$(mount_folder "$folder" 2>&1) || fail "$why"
  done
fi
{ echo $$ >"layers/$side.pid"; } 2>/dev/null || fail 'the disk is full or read-only.'
PATH=$callers_path
cd / && exec "$@" 8>&-
