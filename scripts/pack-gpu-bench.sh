#!/bin/sh
# Packs the programs in a folder, FFmpeg, their libraries and some footage into .build/gpu-bench and
# its .tar.gz, to run on a host that has only a GPU's driver.
set -eu
programs=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

pack=.build/gpu-bench
rm -rf "${pack:?}/bin" "${pack:?}/lib" "$pack/spare"
mkdir -p "$pack/bin" "$pack/lib" "$pack/spare"
cp "$programs/halation" "$programs/halation-gpu-bench" "$(command -v ffmpeg)" "$pack/bin"
strip "$pack"/bin/halation*
cp Benchmarks/GPU/run.sh "$pack/run"

ldd "$programs/halation" "$programs/halation-gpu-bench" "$(command -v ffmpeg)" |
    awk '$2 == "=>" { print $3 }' | sort -u | while read -r library; do
    case ${library##*/} in
    libc.so* | libm.so* | libmvec.so* | libdl.so* | libpthread.so* | librt.so* | libresolv.so*) ;;
    libstdc++* | libgcc_s* | libva* | libdrm* | libvulkan* | libX* | libxcb* | libwayland* | libGL* | \
        libgbm* | libz.so* | libzstd* | libexpat* | libffi* | libudev* | libxml2*)
        cp "$library" "$pack/spare"
        ;;
    *) cp "$library" "$pack/lib" ;;
    esac
done

# One second of 4K from a real phone recording, with a little noise. `run` repeats it.
if [ ! -f "$pack/second.mp4" ]; then
    recording=/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4
    tags=setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709
    ffmpeg -v error -nostdin -y -i "$recording" -an -frames:v 30 -r 30 \
        -vf "setpts=N/30/TB,scale=3840:2160,noise=alls=3:allf=t,$tags" -pix_fmt yuv420p \
        -c:v libx264 -preset veryfast -b:v 40M -maxrate 40M -bufsize 10M "$pack/draft.mp4"
    mv "$pack/draft.mp4" "$pack/second.mp4"
fi

tar -czf "$pack.tar.gz" -C .build gpu-bench
echo "Copy $pack.tar.gz to a GPU's host, unpack it, and start gpu-bench/run."
