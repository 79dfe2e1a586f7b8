# For `doctor`: prints the versions of an image's git and Node, each on a line of its own.
echo "git $(git --version 2>/dev/null)"
echo "node $(NODE_OPTIONS='' node --version 2>/dev/null)"
