#!/bin/sh
# Compiles the CPU renderer's kernels for arm64, and runs their checks on NEON under qemu-user.
set -eu
cd "$(dirname "$0")/.."

# The Swift toolchain's own clang is the one that builds them for users.
tools=$(dirname "$(realpath "$(command -v swift)")")
kernels=Sources/CPU/Kernels
mkdir -p .build
"$tools/clang++" --target=aarch64-linux-gnu -fuse-ld=lld -static -std=c++20 -O2 -Wall -Wextra -Werror \
    -I $kernels/include $kernels/*.cpp $kernels/compiling/*.cpp Tests/Kernels/*.cpp -o .build/arm-kernels
qemu-aarch64 .build/arm-kernels
