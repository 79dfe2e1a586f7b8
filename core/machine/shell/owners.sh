# Prints the account's uid and the rows of a port, or nothing where the system does not list its connections.
grep -qs '^ *[0-9][0-9]*: ' /proc/net/tcp || exit 0
id -u; grep -hs "$1 " /proc/net/tcp /proc/net/tcp6 || :
