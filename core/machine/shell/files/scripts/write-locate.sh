# A device must not be swapped for a file.
. ./prelude.sh

path=$1 strategy=$2 mode=$3 parents=$4 offset=$5 token=$6 expected=$7 unexpected=$8 size=$9
[ -z "${10}" ] || exec <"${10}"
if [ "$strategy" = create ] && present "$path"; then refuse 'file exists'; fi
follow "$path"; file=$target
if [ "$strategy" = replace ] && { [ -f "$path" ] || [ ! -e "$path" ]; }; then file=${target%/*}/.sandbay-$token.tmp; fi
