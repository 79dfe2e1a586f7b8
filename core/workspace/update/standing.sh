# Prints the base of a lone repository, and then the files that still have the markers of an update.
. ./markers.sh

echo "$base"
list_unresolved
