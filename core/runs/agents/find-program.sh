# Succeeds if `$1` names a program that can be run.
found=$(command -v -- "$1") && [ -f "$found" ] && [ -x "$found" ]
