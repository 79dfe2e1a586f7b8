# Moving a namesake into the store is a rename, which fails if the id is taken. Moving it onto the id would nest it.
. ./prelude.sh

expand "$1"
taken() { [ -e "$path/$1" ] || [ -L "$path/$1" ]; }
if taken "$2"; then printf 'taken\0%s\0' "$path/$2"; exit; fi
umask 077; staging=$path/.new-$3; trap 'rm -rf "$staging"' EXIT
[ -d "$path" ] || { mkdir -p "$path"; flush -f "$path"; }
mkdir -p "$staging/$2/home" "$staging/$2/tmp" ${4:+"$staging/$2/$4"}
printf %s "$5" >"$staging/$2/sandbox.json"; printf %s "$5" >"$staging/$2/$spare_name"
flush "$staging/$2"/* "$staging/$2/$spare_name" "$staging/$2"
if mv -f "$staging/$2" "$path/"; then flush "$path"; printf 'made\0'; real "$path/$2"
else taken "$2"; printf 'taken\0%s\0' "$path/$2"; fi
