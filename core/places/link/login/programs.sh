# Node says where it really is, behind any shim.
[ -z "$SANDBAY_ASK_GIT" ] || echo "$SANDBAY_CUE git $(git --version 2>/dev/null)"
unset NODE_OPTIONS
for name in node nodejs; do
  "$name" -p 'process.env.SANDBAY_CUE + " node " + process.versions.node + " " + process.execPath' </dev/null && break
done 2>/dev/null
