. ./write-fill.sh
. ./write-commit.sh
