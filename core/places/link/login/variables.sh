# Prints each variable.
echo
awk 'BEGIN { for (name in ENVIRON) {
  entry = name "=" ENVIRON[name]; gsub(/%/, "%25", entry); gsub(/\n/, "%0A", entry)
  print ENVIRON["SANDBAY_CUE"], "env", entry
} }' </dev/null || exit
