. ../../machine/shell/runtime.sh
enter_runtime || exit
# Tools such as Go leave directories that their owner may not write to.
rm -rf "$runtime/tmp-$1" || { chmod -R u+rwx "$runtime/tmp-$1"; rm -rf "$runtime/tmp-$1"; }
