# Shows other callers that the set-up is still attended. `$1` differs each time.
. ./lock.sh

lock_session
require_claim
echo "$instance $1" >"$session/setup.claim"
