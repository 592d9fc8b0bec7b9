// Evens out the brightness from frame to frame, as of a time-lapse or an old film.
#include <color.glsl>

uniform float amount = 1.0; // [0, 1] How much of the flicker to take out.
uniform int radius = 4;     // [1, 6] How many frames on each side set the brightness.
#pragma frames -6 6
#pragma pass bands = measure size 72x13 data float
#pragma pass gain = compare size 1x1 data float

// A row for each frame, with the luma and the coverage of each of its 72 bands.
vec4 measure(vec2 uv) {
    int offset = int(uv.y * 13.0) - 6;
    vec2 sum = vec2(0.0);
    for (int x = 0; x < 128 && abs(offset) <= radius; ++x) {
        vec4 pixel = source(vec2((float(x) + 0.5) / 128.0, uv.x), offset);
        sum += vec2(luma(pixel.rgb), 1.0) * pixel.a;
    }
    return vec4(sum / 128.0, 0.0, 0.0);
}

vec2 band(int index, int offset) {
    return bands((vec2(index, offset + 6) + 0.5) / vec2(72.0, 13.0)).xy;
}

vec2 total(int offset) {
    vec2 sum = vec2(1e-3);
    for (int index = 0; index < 72; ++index) {
        sum += band(index, offset);
    }
    return sum;
}

vec4 compare(vec2 uv) {
    vec2 own = total(0);
    vec2 around = vec2(0.0);
    for (int offset = -radius; offset <= radius; ++offset) {
        vec2 other = total(offset);
        float ratio = (other.x / other.y + 1e-3) / (own.x / own.y + 1e-3);
        float moved = 0.0;
        for (int index = 0; index < 72; ++index) {
            moved += abs(band(index, offset).x / other.x - band(index, 0).x / own.x);
        }
        // A frame that is far lighter or darker, or has its light elsewhere, is of another shot.
        float jump = max(ratio, 1.0 / ratio);
        float strangeness = max(smoothstep(1.6, 2.0, jump), smoothstep(0.1, 0.2, moved));
        around += vec2(ratio, 1.0) * ((1.0 - strangeness) * float(radius + 1 - abs(offset)));
    }
    return vec4(around.x / around.y);
}

vec4 color(vec4 pixel) {
    return vec4(pixel.rgb * mix(1.0, gain(vec2(0.5)).x, amount), pixel.a);
}
