// Evens out the brightness from frame to frame, as of a time-lapse or an old film.
#include <color.glsl>

uniform float amount = 1.0; // [0, 1] How much of the flicker to take out.
uniform int radius = 4;     // [1, 6] How many frames on each side set the brightness.
#pragma frames -6 6
#pragma pass tones = measure size 128x72 data
#pragma pass means = mean(tones)

// This frame's brightness, and that of the frames around it.
vec4 measure(vec2 uv) {
    vec2 around = vec2(0.0);
    for (int offset = -6; offset <= 6; ++offset) {
        if (abs(offset) <= radius) {
            vec4 pixel = source(uv, offset);
            around += vec2(luma(pixel.rgb), 1.0) * (pixel.a * float(radius + 1 - abs(offset)));
        }
    }
    vec4 own = source(uv);
    return vec4(luma(own.rgb) * own.a, own.a, around);
}

vec4 color(vec4 pixel) {
    vec4 sums = means(vec2(0.5));
    vec2 levels = sums.xz / max(sums.yw, 1e-6);
    // More than a stop is a cut or a flash, and no flicker.
    float gain = clamp((levels.y + 1e-3) / (levels.x + 1e-3), 0.7, 1.4);
    return vec4(pixel.rgb * mix(1.0, gain, amount), pixel.a);
}
