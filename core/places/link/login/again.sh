# For a shell that the first one became. It reads a pipe, so it has skipped its own interactive files.
. ./enter.sh
shell=$(readlink "/proc/$PPID/exe" || ps -o comm= -p "$PPID")
enter "${shell#-}" "$hop"
