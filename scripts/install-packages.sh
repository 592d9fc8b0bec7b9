#!/bin/sh
# Installs the Debian packages that a job needs and that are missing: build, demo, test, bench or cluster.
set -eu

build='g++ pkg-config libavcodec-dev libavfilter-dev libavformat-dev libavutil-dev libswresample-dev
    libswscale-dev libass-dev libva-dev libvulkan-dev glslang-dev spirv-tools spirv-headers
    libjson-c-dev libxxhash-dev libfontconfig-dev libturbojpeg0-dev libsqlite3-dev
    libcivetweb-dev libjs-codemirror'
demo="$build ffmpeg mesa-vulkan-drivers fonts-dejavu-core"

case "${1:-}" in
build) wanted=$build ;;
demo) wanted=$demo ;;
test) wanted="$demo vulkan-validationlayers clang-format shellcheck python3-venv fontconfig time" ;;
cluster) wanted="$demo slurmctld slurmd slurm-client munge" ;;
bench) wanted="$demo melt forensics-samples-files" ;;
*)
    echo "usage: $0 build|demo|test|bench|cluster" >&2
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

job=$1
set --
for package in $wanted; do
    if ! dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q 'ok installed'; then
        set -- "$@" "$package"
    fi
done

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

if [ $# -gt 0 ]; then
    echo "Installing $*"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
fi

# OpenTimelineIO's own library judges the tests of that format, which skip without it.
otio_version=0.18.1
otio="$(dirname "$0")/../.build/otio"
if [ "$job" = test ] && [ "$(cat "$otio/version" 2>/dev/null)" != "$otio_version" ]; then
    echo "Installing opentimelineio $otio_version in .build/otio"
    python3 -m venv --clear "$otio"
    "$otio/bin/pip" install --quiet --disable-pip-version-check "opentimelineio==$otio_version"
    echo "$otio_version" >"$otio/version"
fi
