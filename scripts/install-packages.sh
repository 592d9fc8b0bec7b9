#!/bin/sh
# Installs the Debian packages that a job needs and that are missing.
set -eu

# The Swift toolchain does not start without these.
swift='git libcurl4 libncurses6 libxml2'
build="$swift g++ pkg-config libavcodec-dev libavfilter-dev libavformat-dev libavutil-dev libswresample-dev
    libswscale-dev libass-dev libva-dev libvulkan-dev glslang-dev spirv-tools spirv-headers
    libjson-c-dev libxxhash-dev libfontconfig-dev libturbojpeg0-dev libsqlite3-dev
    libcivetweb-dev libjs-codemirror libfreetype-dev libharfbuzz-dev libgumbo-dev libvips42
    libasmjit-dev libcsv-dev libvidstab-dev"
demo="$build ffmpeg mesa-vulkan-drivers fonts-dejavu-core"
browser='chromium python3-venv ca-certificates'
# Each version of clang-format lays code out in its own way, and Debian 12 and 13 both have this one.
linters='clang-format-19 shellcheck eslint node-typescript'

case "${1:-}" in
build) wanted=$build ;;
demo) wanted=$demo ;;
test) wanted="$demo $browser $linters vulkan-validationlayers nodejs curl fontconfig time
    groff-base fish zsh fonts-noto-color-emoji libvips-tools libheif-examples libavif-bin" ;;
hardware) wanted="$demo chromium vulkan-validationlayers libffmpeg-nvenc-dev libxcb-xfixes0" ;;
arm) wanted="$swift qemu-user g++-aarch64-linux-gnu" ;;
deb) wanted="$build dpkg-dev" ;;
studio) wanted="$demo $browser firefox-esr" ;;
cluster) wanted="$demo slurmctld slurmd slurm-client munge" ;;
gpu-bench) wanted="$demo forensics-samples-files" ;;
bench) wanted="$demo $browser melt forensics-samples-files" ;;
*)
    echo "usage: $0 build|demo|test|studio|hardware|cluster|arm|deb|bench|gpu-bench" >&2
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

# Debian 13 keeps libheif's codecs in plugins.
if ! grep -q '^12' /etc/debian_version; then
    case $job in test) wanted="$wanted libheif-plugin-x265" ;; esac
fi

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

# Puts packages from PyPI in a Python of their own, in the named folder of .build.
install_python() {
    folder="$(dirname "$0")/../.build/$1"
    shift
    [ "$(cat "$folder/version" 2>/dev/null)" != "$*" ] || return 0
    echo "Installing $*"
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
    echo "$*" >"$folder/version"
}

# OpenTimelineIO's own library judges the tests of that format, colour-science those of cameras' log,
# and Playwright drives Debian's browsers through the studio. Tests skip without them. Later releases
# of Playwright send a command that Firefox ESR 153 does not know.
case $job in test) install_python otio opentimelineio==0.18.1 otio-cmx3600-adapter==1.0.0 ;; esac
case $job in test) install_python colour colour-science==0.4.7 ;; esac
case $job in test | studio | bench) install_python studio playwright==1.64.1 ruff==0.17.8 ;; esac
