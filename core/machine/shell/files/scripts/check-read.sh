. ./prelude.sh

need_content "$1"
if [ -n "$4" ]; then
  rest=$(($(size_of "$1") - $2))
  [ "$rest" -le "$4" ] || [ "${3:-$rest}" -le "$4" ] || refuse "file too large for one read of $4 bytes. Use readStream, or read a range"
fi
