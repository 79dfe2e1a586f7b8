# Saves the files as the checkpoint `$1`.
. ./lock.sh
. ./checkpoints.sh

lock_session
each save_checkpoint "$1"
