# Runs the command and reports its end.
# `$?` is the same for a signal and for `exit 137`, but a shell remarks on the first, here into a file.
: "${sandbay_id?}${sandbay_stdin?}${sandbay_collected?}"
(exec "$@" 2>&4 4>&- 8<&- 9>&-)
sandbay_status=$?; read -r sandbay_remark <&8
[ -z "$sandbay_collected" ] || printf '\036%s exit\n' "$sandbay_id"
[ "$sandbay_stdin" != parts ] || echo end >&9
printf '\036%s exit %s\n' "$sandbay_id" "$sandbay_status ${sandbay_remark:+signaled}" >&4
