# In place of a host, a marked process shows that the sandbox is running, and its end that it was stopped.
. ./prelude.sh
. ../../../../machine/shell/runtime.sh

# `link_tmp DIRECTORY TOKEN` makes the path that `shortTmp` names. Callers may race for it.
link_tmp() {
  [ -h "$runtime/$2/tmp" ] || { mkdir -p "$runtime/$2" && ln -s "$1/tmp" "$runtime/$2/"; } || [ -h "$runtime/$2/tmp" ]
}

is_current "$1" "$2" || { echo "$3 destroyed"; exit; }
[ -d "$4" ] || { echo "$3 rootless"; exit; }
enter_runtime && link_tmp "$1" "$6" && word=ready || word=unlinked
# It answers each line, which is a keepalive. With `$7`, the handle's end is noted as the last use.
env "$5=handle" sh -c 'echo "$1"; while read -r nothing; do echo; done; [ -z "$2" ] || touch -c "$2" 2>/dev/null' sandbay "$3 $word" "${7:+$1/sandbox.json}"
echo "$3 stopped"
