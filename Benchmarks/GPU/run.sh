#!/bin/sh
# Checks this machine's hardware paths, and times the renderers and whole exports. It needs only a
# GPU's driver, and glibc 2.36 or later. Its one optional argument is a Vulkan device's index.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The host's drivers need the host's own versions of these, so a packed one only fills a gap.
known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)
for library in "$here"/spare/*; do
    case $known in
    *"/${library##*/}"*) ;;
    *) ln -s "$library" "$scratch" ;;
    esac
done
export LD_LIBRARY_PATH="$here/lib:$scratch${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" PATH="$here/bin:$PATH"

status=0
halation devices --check || status=1
echo
# Less than twenty seconds of footage would time the drivers' start.
ffmpeg -v error -nostdin -stream_loop 19 -i "$here/second.mp4" -c copy "$scratch/footage.mp4"
halation-gpu-bench "$scratch/footage.mp4" "$@" || status=1
exit $status
