# Linux can tell without a connection, which a server that takes only one would notice.
[ -r /proc/net/tcp ] || exit 0
if grep -qs ":$(printf %04X "$1") 00*:0000 0A " /proc/net/tcp /proc/net/tcp6; then echo yes; else echo no; fi
