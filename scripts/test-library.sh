#!/bin/sh
# Uses the library as another package does, through git: builds and runs examples/highlights, and
# then the Swift in the README and in docs/library.md.
set -eu
cd "$(dirname "$0")/.."
project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME="$work/cache" XDG_DATA_HOME="$work/data" XDG_CONFIG_HOME="$work/config"

fail() {
    echo "error: $1" >&2
    exit 1
}

# The dependency is a repository of the files as they are now, committed or not.
mkdir "$work/halation"
cp -R Package.swift Sources Shaders Tests Benchmarks "$work/halation"
example=$work/halation/examples/highlights
mkdir -p "$example"
cp -R examples/highlights/Package.swift examples/highlights/Sources "$example"
cd "$work/halation"
git init --quiet --initial-branch=main
git add .
git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Test
cd "$work"

run() {
    swift run --quiet --package-path "$example" -Xcxx -O2 -Xswiftc -warnings-as-errors \
        highlights "$@" >printed
}

# Five seconds of grey, which is at level 100 in the middle two and black around them.
ffmpeg -v error -f lavfi -i 'color=0x646464:size=128x72:rate=30:duration=5' -f lavfi -i sine=d=5 \
    -vf "drawbox=color=black:t=fill:enable='not(between(t,1.49,3.49))'" beach.mp4

run highlights.mp4 beach.mp4 beach.mp4
grep -qx '100%' printed || fail 'the example showed no progress'
# W3C's sepia takes grey 100 to 135, 120 and 94.
ffmpeg -v error -i highlights.mp4 -vf scale=1:1:flags=area+accurate_rnd+full_chroma_int \
    -f rawvideo -pix_fmt rgb24 - | od -v -An -tu1 -w3 |
    awk '($1 - 135) ^ 2 + ($2 - 120) ^ 2 + ($3 - 94) ^ 2 < 20 { good++ }
        END { exit !(NR == 120 && good == NR) }' ||
    fail 'the example did not write 120 frames of sepia'

swift_in() {
    awk '/^```/ { inside = $0 == "```swift"; next } inside' "$project/$1"
}

{
    swift_in docs/library.md
    echo 'func readme(url: URL, output: URL) async throws {'
    swift_in README.md | grep -v '^import '
    echo '}'
} >"$example/Sources/main.swift"
run
# A comment after `print` says what it prints.
swift_in docs/library.md | sed -n 's|.*print(.*  // ||p' | while read -r line; do
    grep -qxF "$line" printed || fail "docs/library.md did not print: $line"
done
echo "The example package and the manual's Swift work."
