#!/bin/sh
# Checks this machine's hardware paths, and times the renderers and whole exports. It needs only a
# GPU's driver, and glibc 2.36 or later. Its one optional argument is a Vulkan device's index.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

# The host's drivers need the host's own versions of these, so a packed one only fills a gap.
gaps=$(mktemp -d)
trap 'rm -rf "$gaps"' EXIT
known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)
for library in "$here"/spare/*; do
    case $known in
    *"/${library##*/}"*) ;;
    *) ln -s "$library" "$gaps" ;;
    esac
done
export LD_LIBRARY_PATH="$here/lib:$gaps${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" PATH="$here/bin:$PATH"

status=0
halation devices --check || status=1
echo
halation-gpu-bench "$here/footage.mp4" "$@" || status=1
exit $status
