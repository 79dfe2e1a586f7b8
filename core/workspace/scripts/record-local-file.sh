# Records the file `$1` as local, below the directories that follow, under the path that git will see it by.
. ./prelude.sh

each require_checkout
cd -P "$top"
inside=$PWD
enter() {
  [ -d "./$1" ] || mkdir -p "./$1"
  cd -P "./$1"
  case $PWD/ in "$inside"/*) ;; *) exit "$exit_outside" ;; esac
}
file=$1
shift
for part do enter "$part"; done
[ ! -d "./$file" ] || exit "$exit_isDirectory"
path=$PWD/$file
note() {
  cd -P "$directory"
  case $path in "$PWD"/*) printf '%s\0' "${path#"$PWD"/}" >>"$private/local" ;; esac
}
each note
# A write would follow a link, and change a file that is not local.
[ ! -L "./$file" ] || rm "./$file"
