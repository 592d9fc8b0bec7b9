#!/bin/sh
# Makes three sample clips and some music in .build/demo, and cuts them into a short film.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
halation=$project/.build/release/halation
mkdir -p "$project/.build/demo"
cd "$project/.build/demo"

sound() {
    ffmpeg -v error -nostdin -y -f lavfi -i "$2" "$1"
}

# A clip of wind over a landscape: its name, how late it is, and where the view starts and ends.
clip() {
    "$halation" render - --effects-dir "$project/examples/effects" -q -y -o "$1" <<JSON
{ "output": { "size": "1280x720", "fps": 30 },
  "clips": [{ "color": "black", "duration": 6, "effects": [{ "name": "landscape", "params": {
    "dusk": $2, "sun": $3, "pan": [{ "at": 0, "value": $4 }, { "at": 6, "value": $5 }] } }] }],
  "layers": [{ "source": "wind.wav" }] }
JSON
}

echo "Making sample clips"
sound wind.wav 'anoisesrc=d=6:c=brown:a=0.1,lowpass=500,tremolo=0.3'
note='220*pow(2,(7*mod(floor(3*t),3)-5*mod(floor(t/4),2))/12)'
sound music.wav "aevalsrc='0.2*sin(2*PI*$note*t)*exp(-5*mod(3*t,1))*min(90*mod(3*t,1),1)':d=16,aecho=0.8:0.8:500:0.4"
clip morning.mp4 0 '[0.3, 0.22]' 1.8 2.3
clip afternoon.mp4 0.4 '[0.64, 0.3]' -0.3 0.1
clip night.mp4 1 '[0.7, 0.42]' 4.3 3.9

echo "Rendering scripts/demo.json"
"$halation" render - --loudness -16 -y -o demo.mp4 <"$project/scripts/demo.json"
echo "Play .build/demo/demo.mp4"
