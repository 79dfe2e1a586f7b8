. ./prelude.sh
echo "$1 system $(uname -sm)"
. ../../../machine/shell/account.sh
