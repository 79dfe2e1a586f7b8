. ./live-marks.sh
printf '\0'
. ./read.sh
