# Runs in the jail's network before the jail does, and with the privilege over it that the jail will lack. There is
# still no way out: the rules only lead TCP and DNS to the host's relay. If they fail, the jail has the proxy alone.
#
# Node cannot ask a socket where it was first sent. So the rules put the port that was dialled into the address that
# the relay is reached at, and make the address that was dialled the peer's.
#
# nftables 1.1 takes a computed address only in the form `addr . port`. Up to 1.1.3 at least, no part of that may start
# past the 16th byte, so for IPv6 the second part is the address's last 12 bytes, all zero, and then the relay's port.
nft=$1 ip=$2 port=$3; shift 3
if "$nft" -f - <<RULES
table inet sandbay {
  chain own {
    type filter hook output priority -300;
    ip saddr 127.0.0.1 ip daddr 127.0.0.1 meta l4proto tcp notrack
  }
  chain relayed {
    type nat hook output priority -100;
    udp dport 53 redirect to :$port
    ip daddr != 127.0.0.0/8 meta l4proto tcp dnat ip addr . port to @th,0,32 & 0xffff | 0x7ffe0000 . $port
    ip6 daddr != ::1 meta l4proto tcp dnat ip6 addr . port to @th,0,32 & 0xffff | 0xfd530000 . (@th,0,128 & 0 | $((port << 16)))
  }
  chain dialled {
    type nat hook postrouting priority 100;
    meta l4proto tcp ct status dnat snat ip to ct original ip daddr
    meta l4proto tcp ct status dnat snat ip6 to ct original ip6 daddr
  }
  chain closed {
    type filter hook output priority 0;
    meta l4proto tcp accept
    ip daddr != 127.0.0.0/8 reject
    ip6 daddr != ::1 reject
  }
}
RULES
then
  [ ! -e /proc/net/if_inet6 ] || "$ip" -6 route add local ::/0 dev lo
  "$ip" route add default dev lo src 127.0.0.1
fi
exec "$@"
