#!/bin/sh
# Installs the Debian packages that a job needs and that are missing: build, demo, test or bench.
set -eu

build='g++ pkg-config libavcodec-dev libavfilter-dev libavformat-dev libavutil-dev libswresample-dev
    libswscale-dev libass-dev libva-dev libvulkan-dev glslang-dev spirv-tools spirv-headers
    libjson-c-dev libxxhash-dev'
demo="$build ffmpeg mesa-vulkan-drivers fonts-dejavu-core"

case "${1:-}" in
build) wanted=$build ;;
demo) wanted=$demo ;;
test) wanted="$demo vulkan-validationlayers clang-format shellcheck python3-venv" ;;
bench) wanted="$demo melt forensics-samples-files" ;;
*)
    echo "usage: $0 build|demo|test|bench" >&2
    exit 2
    ;;
esac

if ! command -v swift >/dev/null; then
    echo "Halation needs Swift 6.2 or later: https://www.swift.org/install/linux/" >&2
    exit 1
fi

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Halation needs the like of: $wanted" >&2
    exit 0
fi

set --
for package in $wanted; do
    if ! dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q 'ok installed'; then
        set -- "$@" "$package"
    fi
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing $*"
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
