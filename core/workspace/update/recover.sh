# Waits for the update that is under way, or finishes one that was killed.
finishes_update=yes
. ../scripts/lock.sh
. ./finish.sh

lock_session
isolate
cd /
if is_this_session && [ -d "$session/update" ]; then finish yes; fi
