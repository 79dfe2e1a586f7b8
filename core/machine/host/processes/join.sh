# Puts itself among the sandbox's commands, through descriptor 3, and only then becomes the command.
echo 0 >&3 || exit 126
exec "$@" 3>&-
