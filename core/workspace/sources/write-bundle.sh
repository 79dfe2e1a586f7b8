# `$5` to `$7` are the commands of bundle.ts, whose words have no spaces.
# shellcheck disable=SC2086 # They are to be split.
. ../scripts/prelude.sh

isolate
export GIT_NO_LAZY_FETCH=1 GIT_DIR="$1"
head -n "$4" "$2.plan" >"$2"
tail -n +$(($4 + 1)) "$2.plan" >"$scratch"
if [ -n "$3" ]; then
  git $5 <"$scratch" >"$2.plan"
  git $6 <"$2.plan" >>"$2"
else
  git $7 <"$scratch" >>"$2"
fi
