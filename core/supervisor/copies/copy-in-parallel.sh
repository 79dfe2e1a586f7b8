# Copies the paths that are its arguments to /to, on every core.
# Regular files are nearly all the work, so they go first, in batches. A last `cp --update` over the whole then adds
# the other kinds, gives directories their modes and times, and joins the hard links that two batches shared.
: "${cp?}" "${options?}"
umask 022

# Only GNU `cp` is known to join links when it updates.
# shellcheck disable=SC2086 # The options are several words.
if cores=$(nproc) && [ "$cores" -gt 1 ] && command -v xargs >/dev/null && "$cp" --version | grep -q GNU; then
  find "$@" -type d -print0 | (cd /to && xargs -0 -r -P "$cores" -n 500 mkdir -p --) || exit
  # In the order of inodes, the names of one file are neighbours. What a listing misses, the last `cp` makes up for.
  find "$@" -type f -printf '%i %p\0' | sort -z -n | cut -z -d ' ' -f 2- |
    xargs -0 -r -P "$cores" -n 500 "$cp" $options --parents -t /to -- || exit
  exec "$cp" $options --update --parents -- "$@" /to
else
  exec "$cp" $options --parents -- "$@" /to
fi
