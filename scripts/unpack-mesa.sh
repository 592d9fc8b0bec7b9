#!/bin/sh
# Unpacks the Mesa of Debian 12's backports into .build/mesa, and leaves the system's as it is. Its
# lavapipe imports DMA-BUFs, and its shim lets the real Radeon driver run with no GPU.
set -eu
cd "$(dirname "$0")/.."

packages='mesa-vulkan-drivers mesa-drm-shim libdrm2 libdrm-amdgpu1'
root=$PWD/.build/mesa
[ "$(cat "$root/version" 2>/dev/null)" != "$packages" ] || exit 0

# shellcheck disable=SC2016 # The variable is apt's.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | head -n 1)
if [ -z "$mirror" ]; then
    echo "The hardware rigs need Debian 12, whose backports they take Mesa from." >&2
    exit 1
fi

echo "Unpacking $packages"
rm -rf "$root"
mkdir -p "$root/apt/lists/partial" "$root/apt/sources.d" "$root/debs"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm-backports main" \
    >"$root/apt/sources.list"

# Apt keeps all its state in that folder, and so needs no root.
backports() {
    apt-get -qq -o Acquire::Retries=3 -o "APT::Sandbox::User=$(id -un)" \
        -o "Dir::Etc::SourceList=$root/apt/sources.list" -o "Dir::Etc::SourceParts=$root/apt/sources.d" \
        -o "Dir::State::Lists=$root/apt/lists" -o "Dir::Cache=$root/apt" -o Dir::State::status=/dev/null "$@"
}

cd "$root/debs"
backports update
# shellcheck disable=SC2086 # The list is meant to be split.
backports download $packages
for package in *.deb; do
    dpkg-deb --extract "$package" "$root"
done
ln -s "$root"/usr/lib/*-linux-gnu "$root/lib"
rm -rf "$root/apt" "$root/debs"
echo "$packages" >"$root/version"
