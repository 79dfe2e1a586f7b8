# shellcheck disable=SC2164 # The runner sets -e.
. ./prelude.sh

need "$1"
if [ -d "$1" ]; then cd -P "$1"; printf %s "$PWD"
else follow "$1"; cd -P "${target%/*}/"; printf %s "${PWD%/}/${target##*/}"
fi
