. ./prelude.sh
. ./environments.sh
environments | sed -n "s/^\\(${marker_prefix}[0-9a-f]*\\)=.*/\\1/p" | sort -u
