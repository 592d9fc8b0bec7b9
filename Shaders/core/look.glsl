// What the simpler of Core Image's photo effects share.
#include <color.glsl>
uniform bool inputExtrapolate = false; // It changes nothing, since no effect clips.

// `contrast` is the strength of an S curve. Black and white become the last two colours.
vec4 look(vec4 pixel, float saturation, float contrast, vec3 black, vec3 white) {
    vec3 rgb = mix(vec3(luma(pixel.rgb)), pixel.rgb, saturation);
    vec3 inside = clamp(rgb, 0.0, 1.0);
    rgb += contrast * (smoothstep(0.0, 1.0, inside) - inside);
    return vec4(mix(black, white, rgb), pixel.a);
}
