# Takes stock of an open session, with its patches in the directory `$1`.
. ./take.sh

start_taking
out=$1
mkdir -p "$out"
each require_checkout
each take_repository
take_between
say_patches
