# Prints a line of `--shortstat` for each repository, and a line for each file that is too large for a patch.
. ./compare.sh

count_large() { echo ' 1 file changed'; }
print_size() { git diff-tree -r -M --shortstat "$from" "$tree"; each_large count_large; }
each compare print_size '' ''
