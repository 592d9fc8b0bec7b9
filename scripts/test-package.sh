#!/bin/sh
# test-package.sh FILE.deb: installs the package, renders with it away from the checkout and from
# Swift, and removes it.
set -eu
package=$(realpath "$1")
work=$(mktemp -d)

fail() {
    echo "error: $1" >&2
    exit 1
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq --no-install-recommends "$@"
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi >/dev/null
}

[ ! -e /usr/bin/halation ] || fail 'Halation is installed, and this test would remove it'
trap 'apt_get purge halation; rm -rf "$work"' EXIT
apt_get install "$package"
cd "$work"

if ldd /usr/bin/halation | grep -i swift; then fail 'it needs the Swift toolchain'; fi
for file in man/man1/halation.1.gz bash-completion/completions/halation \
    zsh/vendor-completions/_halation fish/vendor_completions.d/halation.fish; do
    dpkg-query --listfiles halation | grep -qx "/usr/share/$file" || fail "it lacks $file"
done

echo '{ "output": { "size": "64x36" }, "clips": [{ "color": "#ff0000", "duration": 1 }] }' >red.json
for device in cpu vulkan; do
    env -i /usr/bin/halation render red.json --effect invert --effect blur --device $device -qy \
        -o cyan.mp4
    ffmpeg -v error -i cyan.mp4 -vf scale=1:1:flags=area+accurate_rnd+full_chroma_int \
        -f rawvideo -pix_fmt rgb24 - | od -v -An -tu1 -w3 |
        awk '$1 < 4 && $2 > 251 && $3 > 251 { good++ } END { exit !(NR == 30 && good == NR) }' ||
        fail "it did not render 30 frames of cyan on $device"
done
echo 'The package installs and renders.'
