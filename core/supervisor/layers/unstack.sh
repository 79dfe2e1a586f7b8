# Copies a layered snapshot's root and HOME, as a jail would see them, to plain directories.
. ./overlay.sh
shelf=../../.layers
for folder in workspace home; do copy_merged "$folder" "$folder:" "$1/$folder" || exit; done
