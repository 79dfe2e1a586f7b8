# Runs git with its arguments, under a stand-in for whatever part of an identity the sandbox lacks.
git config user.name >/dev/null || set -- -c 'user.name=Sandbay agent' "$@"
git config user.email >/dev/null || set -- -c user.email=agent@sandbay.invalid "$@"
exec git "$@"
