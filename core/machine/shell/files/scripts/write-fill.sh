. ./write-locate.sh

case $path in */) refuse 'it is a directory' ;; esac
[ ! -d "$path" ] || refuse 'it is a directory'
[ ! -p "$path" ] || refuse 'invalid argument, as it is a pipe'
[ ! -e "$path" ] || [ -w "$path" ] || refuse 'permission denied'
above=${target%/*}
if [ ! -d "$above/" ]; then
  nearest=$above; while ! present "$nearest/." && ! present "$nearest"; do nearest=${nearest%/*}; done
  need "$nearest/."
  if [ -n "$parents" ]; then mkdir -p "$above"; else need "$above"; fi
fi
if [ "$file" != "$target" ]; then trap 'rm -f "$file"' EXIT; trap 'exit 1' HUP PIPE TERM; fi
new=
if [ "$strategy" = create ] || [ ! -e "$file" ]; then
  new=1; (umask 077; if [ "$strategy" = create ]; then set -C; : >"$file"; else : >>"$file"; fi)
fi
if [ "$strategy" = append ]; then cat >>"$file"
elif [ -n "$offset" ]; then { dd bs=1 seek="$offset" conv=notrunc </dev/null 2>/dev/null; cat; } 1<>"$file"
else cat >"$file"
fi
if [ "$file" != "$target" ] && [ -e "$target" ]; then
  old=$(facts '%u:%g %a' '%u:%g %Mp%Lp' "$target")
  chown "${old% *}" "$file" 2>/dev/null || :
  chmod "${old#* }" "$file"
elif [ -n "$new" ]; then set_new_mode "$mode" "$file"
fi
trap - EXIT
