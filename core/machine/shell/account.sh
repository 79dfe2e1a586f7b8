# Lines of `<$1> <kind> <text>`: who runs the scripts, and which locales the machine has.
echo "$1 uid $(id -u)"; echo "$1 user $(id -un 2>/dev/null)"
# shellcheck disable=SC2046 # The names go on one line.
if command -v locale >/dev/null; then echo "$1 locales" $(locale -a 2>/dev/null); fi
