# Runs in the new terminal: sets it up, names its device on descriptor 3, and becomes the command.
# It takes the paths of `stty` and `tty`, the size, "=" and the value of SHELL if that is set, and the command.
"$1" echo iutf8 cols "$3" rows "$4" 2>&3 && "$2" >&3 || exit
if [ -n "$5" ]; then SHELL=${5#=}; else unset SHELL; fi
shift 5
exec "$@" 3>&-
