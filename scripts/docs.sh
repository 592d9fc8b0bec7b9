#!/bin/sh
# Writes docs/effects.md and its pictures from the shader files. With --text, it only prints the
# page. HALATION names the command to use.
set -eu
cd "$(dirname "$0")/.."
# Names sort the same way everywhere.
export LC_ALL=C
halation=${HALATION:-.build/release/halation}

# What a shader's picture shows: its name, with the settings on its "For example" line.
example() {
    basename "$1" .glsl | tr -d '\n'
    sed -n 's|^// For example: |:|p' "$1"
}

sections() {
    for file in Shaders/"$1"/*.glsl; do
        name=$(basename "$file" .glsl)
        echo
        # The path keeps a user's own effect of that name out of the page.
        "$halation" effects "$file" --markdown | sed "1s|.*|### $name|"
        printf '\n![%s](effects/%s.jpg)\n\n%s\n' "$name" "$name" "\`$(example "$file")\`"
    done
}

page() {
    cat <<'END'
<!-- `make docs` writes this page from the files in Shaders/. -->

# Effects and transitions

Name an effect in a clip's `effects`, or with `--effect NAME:KEY=VALUE,...`. A transition goes in
a clip's `transition`, or in `--transition`. Every number takes
[keyframes](timeline.md#keyframes). A length in px is in pixels of the timeline's own size, and so
looks the same at any `--size`. [Shaders](shaders.md) tells how to add your own.

Each picture has its settings under it. All start from the first of these, 320 pixels wide, or from the
pan beside it if they [read other frames](temporal.md):

![A lake and mountains](effects/source.jpg) ![A frame of a pan](effects/moving.jpg)

## Look-up tables

A `.cube` file is an effect: `--effect looks/film.cube`. Its one parameter, `intensity` (1), mixes
the look in. As a clip's `inputLut`, it takes camera log to BT.709 before any effect.

| In the file | Meaning |
|---|---|
| `LUT_1D_SIZE` | Up to 65,536 points, interpolated linearly. |
| `LUT_3D_SIZE` | Up to 129 points a side, interpolated tetrahedrally. With both sizes, the 1D table is a shaper and comes first. |
| `DOMAIN_MIN`, `DOMAIN_MAX`, `LUT_1D_INPUT_RANGE`, `LUT_3D_INPUT_RANGE` | The inputs that the table spans, 0 to 1 by default. Others take the nearest end. Results are not clipped. |
| `LUT_IN_VIDEO_RANGE`, `LUT_OUT_VIDEO_RANGE` | The table takes, or gives, black and white at codes 64 and 940 of 1023. |

Two other kinds of file work in the same way:

| File | Is read as |
|---|---|
| `.3dl` | A 3D table of Lustre or Flame, with evenly spaced inputs. Its depth is that of its `Mesh` line, or else the least of 10, 12, 14 and 16 bits that holds its codes. |
| `.png`, `.tif` | A Hald image in RGB, of level 2 to 16: 512x512 is level 8. |

## Effects
END
    sections effects
    printf '\n## Transitions\n\nEach picture shows 30%%, 50%% and 70%% of the way.\n'
    sections transitions
}

if [ "${1:-}" = --text ]; then
    page
    exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/effects"

landscape() {
    echo '{"output": {"size": "1280x720"}, "clips": [{"color": "black"}]}' |
        "$halation" frame - --effect "examples/effects/landscape.glsl:$2" -o "$work/$1.png"
}

# Saves the picture that FFmpeg's arguments give under a name. Full chroma keeps fringes true.
save() {
    name=$1
    shift
    ffmpeg -v error -nostdin "$@" -pix_fmt yuvj444p -q:v 4 -bitexact "$work/effects/$name.jpg"
}

landscape day dusk=0
landscape night dusk=1,sun=0.3/0.36,pan=4
"$halation" frame "$work/day.png" --size 320x180 -o "$work/first.png"
"$halation" frame "$work/night.png" --size 320x180 -o "$work/second.png"
save source -i "$work/first.png"

# What reads other frames is shown on a pan.
cat >"$work/pan.json" <<'END'
{"output": {"size": "320x180"},
 "clips": [{"source": "day.png", "scale": 1.5, "duration": 1,
            "position": [{"at": 0, "value": [0.75, 0.5]}, {"at": 1, "value": [0.25, 0.5]}]}]}
END
echo '{"output": {"size": "320x180"}, "clips": [{"source": "pan.json"}]}' >"$work/moving.json"
"$halation" frame "$work/moving.json" --at 0.5 -o "$work/still.png"
save moving -i "$work/still.png"

# Saves under a name what an effect makes, given its file and its settings.
show() {
    input=$work/first.png
    if grep -q '^#pragma.*\(frames\|feedback\)' "$2"; then input=$work/moving.json; fi
    "$halation" frame "$input" --at 0.5 --effect "$3" -yo "$work/still.png"
    save "$1" -i "$work/still.png"
}

for file in Shaders/effects/*.glsl; do
    show "$(basename "$file" .glsl)" "$file" "$(example "$file")"
done

# The tutorial's steps are the first shaders on its page.
for step in 1 2 3 4; do
    awk -v step=$step '/^```/ { inside = /glsl/ && ++count == step; next } inside' docs/shaders.md \
        >"$work/step.glsl"
    show "tutorial-$step" "$work/step.glsl" "$work/step.glsl"
done

# Two stills overlap wholly in 5 frames, whose progress goes from 10% to 90%.
for file in Shaders/transitions/*.glsl; do
    name=$(basename "$file" .glsl)
    "$halation" render "$work/first.png" "$work/second.png" --transition "$name:duration=5" \
        --fps 1 --range 1-4 --size 120p -qyo "$work/$name-%d.png"
    save "$name" -i "$work/$name-%d.png" -vf tile=3x1:padding=4:color=white
done

page >"$work/effects.md"
rm -rf docs/effects
mv "$work/effects" "$work/effects.md" docs/
