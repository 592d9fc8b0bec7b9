// Shows the level of two bands, and the spectrum at 9 kHz.
uniform float low;          // [audio 200-500] The tone's band.
uniform float high;         // [audio 4000-8000] One that is silent.
uniform sampler2D spectrum; // [spectrum] The whole of the sound.

vec4 effect(vec2 uv) { return vec4(low, high, texture(spectrum, vec2(0.75, 0.25)).r, 1.0); }
