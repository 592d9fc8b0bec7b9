// Swells with the bass, over bars of the spectrum.
uniform float bass;         // [audio 40-120] That band's level in the film's sound, from 0 to 1.
uniform sampler2D sound;    // [spectrum] The frequencies at y = 0.25, and the wave at y = 0.75.
uniform float swell = 0.15; // [0, 1] How much the loudest bass enlarges the picture.

vec4 effect(vec2 uv) {
    vec4 pixel = source(0.5 + (uv - 0.5) / (1.0 + swell * bass));
    // Squaring gives the low notes more of the width.
    float bar = (floor(uv.x * 48.0) + 0.5) / 48.0;
    float height = 0.25 * texture(sound, vec2(bar * bar, 0.25)).r;
    bool isLit = 1.0 - uv.y < height && fract(uv.x * 48.0) < 0.8;
    return isLit ? mix(pixel, vec4(1.0), 0.7) : pixel;
}
