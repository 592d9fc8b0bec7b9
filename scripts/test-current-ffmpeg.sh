#!/bin/sh
# Builds Halation against conda-forge's FFmpeg, and runs the tests, or with ONLY=PATTERN those whose
# names match. STRICT holds the compiler's flags. The system's `ffmpeg` and `ffprobe` commands still
# make the tests' clips and judge their results.
set -eu
cd "$(dirname "$0")/.."

version=9.0
root=$PWD/.build/current-ffmpeg
conda=$root/ffmpeg-$version

if [ ! -x "$conda/bin/ffmpeg" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba, which installs FFmpeg $version from conda-forge." >&2
        exit 1
    fi
    echo "Installing FFmpeg $version"
    micromamba create --yes --quiet --prefix "$conda" --override-channels --channel conda-forge \
        "ffmpeg=$version=gpl*"
fi

# The compiler and the linker see libav alone, since conda's glslang and others would hide the
# system's. At run time, a library that libav needs too is conda's, which is the newer.
rm -rf "$root/libav"
mkdir "$root/libav"
for name in avcodec avfilter avformat avutil swresample swscale; do
    ln -s "$conda/include/lib$name" "$conda/lib/lib$name.so" "$root/libav"
done
printf 'Name: libav\nVersion: %s\nDescription:\nCflags: -I%s\nLibs: -L%s\n' \
    "$version" "$root/libav" "$root/libav" >"$root/libav/libavformat.pc"
# Given these packages' own files, SwiftPM would search the system's folder first, and find its libav.
for name in glslang harfbuzz; do
    printf 'Name: %s\nVersion: 0\nDescription:\nCflags: %s\nLibs: %s\n' "$name" \
        "$(pkg-config --cflags "$name")" "$(pkg-config --libs-only-l "$name")" >"$root/libav/$name.pc"
done
# A test asks pkg-config which libass is in use.
ln -s "$conda/lib/pkgconfig/libass.pc" "$root/libav"
export PKG_CONFIG_PATH="$root/libav"
# Conda's fontconfig would add conda's fonts.
export FONTCONFIG_FILE=/etc/fonts/fonts.conf FONTCONFIG_PATH=/etc/fonts

# shellcheck disable=SC2086 # STRICT is several words.
set -- ${STRICT:-} --disable-xctest --scratch-path "$root/build" \
    -Xlinker -rpath -Xlinker "$conda/lib"
swift build --build-tests "$@"

"$root/build/debug/halation" --version | tee "$root/version"
if ! grep -q "FFmpeg  *$version" "$root/version"; then
    echo "Halation did not load FFmpeg $version." >&2
    exit 1
fi
if [ -n "${ONLY:-}" ]; then
    exec swift test --skip-build "$@" --filter "$ONLY"
fi
swift test --skip-build "$@" --skip PhotoTests

# The system's libvips would call conda's dav1d and libjxl, whose functions have the same names and
# other arguments. So the photographs' tests run apart, with the system's in front.
LD_PRELOAD=$(/sbin/ldconfig -p | awk '/lib(dav1d|jxl|jxl_threads)\.so\./ { printf "%s ", $NF }') \
    swift test --skip-build "$@" --filter PhotoTests
