# Undoes an opening that failed, unless another caller has taken it over.
. ./discard.sh

lock_session
require_claim
! is_recorded || exit 0
cd /
[ ! -f "$session/setup.claim" ] || : >"$session/directory.ours"
discard
