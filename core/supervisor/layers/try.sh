# Tries what layers need of the kernel, the file system and `cp`: a copy must hide what its source has deleted.
. ./overlay.sh
mkdir -p low/replaced/old low/deleted copy up work work-of-copy || exit
overlay index=off,lowerdir=low,upperdir=up,workdir=work,volatile layers/spare || exit
rm -r layers/spare/replaced layers/spare/deleted && mkdir layers/spare/replaced && cp -a -T up copy || exit
overlay index=off,lowerdir=low,upperdir=copy,workdir=work-of-copy,volatile layers/merged || exit
[ "$(find layers/merged -mindepth 1)" = layers/merged/replaced ] || { echo 'deleted files come back' >&2; exit 1; }
command -v nsenter >/dev/null || { echo 'nsenter is not installed' >&2; exit 1; }
"$1" --unshare-user --unshare-pid --uid 1 --dev-bind / / --proc /proc /bin/sh -c :
