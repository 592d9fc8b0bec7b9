#!/bin/sh
# deb.sh PROGRAM FOLDER: builds a Debian package of the command in that folder.
set -eu
program=$(realpath "$1")
output=$(realpath "$2")
scripts=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

ZSH_FOLDER=vendor-completions "$scripts/install.sh" "$program" "$work/root/usr"
cd "$work"
gzip -9n root/usr/share/man/man1/halation.1
mv root/usr/share/doc/halation/LICENSE root/usr/share/doc/halation/copyright
ln -s copyright root/usr/share/doc/halation/LICENSE

# These are built into the program, and their licences ask that their notices go with it.
notices=root/usr/share/doc/halation/notices
for package in libjs-codemirror glslang-dev spirv-tools libasmjit-dev libxxhash-dev; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$notices/$package"
done
install -m 644 "$(dirname "$(realpath "$(command -v swift)")")/../share/swift/LICENSE.txt" "$notices/swift"

# dpkg-shlibdeps works only beside a source package's control file.
mkdir debian root/DEBIAN
touch debian/control
libraries=$(dpkg-shlibdeps -O root/usr/bin/halation | sed 's/^shlibs:Depends=//')

cat >root/DEBIAN/control <<END
Package: halation
Version: $("$program" --version | sed -n '1s/.* //p')
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-Halation} <${DEBEMAIL:-halation@localhost}>
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: $libraries, libvips42 | libvips42t64
Recommends: fonts-dejavu-core, fonts-noto-color-emoji, mesa-vulkan-drivers | vulkan-icd, mpv | ffmpeg, xdg-utils
Suggests: va-driver-all, slurm-client
Section: video
Priority: optional
Description: video effects and render engine
 Halation renders a timeline of clips through GLSL effects into a film, a still
 or a live preview, on a GPU or on the CPU. It has an editor for the browser.
END
rm -f "$output"/halation_*.deb
dpkg-deb --root-owner-group --build root "$output"
