# `each compare ACTION FILE CHECKPOINT` runs ACTION for each repository, with `$from` at the checkpoint.
. ./checkpoints.sh
. ./nest.sh

each_large() {
  within=$key/
  [ ! -s "$scratch/large" ] || while IFS= read -r path; do "$1" "${within#./}$path"; done <"$scratch/large"
}
compare() {
  require_checkout
  require_checkpoint "$3"
  snapshot
  load_checkpoint "$3"
  from=$saved
  "$@"
}
