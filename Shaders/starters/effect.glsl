// Ripples the picture, like water. This first paragraph is the effect's summary.

// Each uniform is a parameter. One in "px" is scaled with the picture, so that a preview looks
// like the export.
uniform float depth = 12.0; // [0, 100] px How far pixels move.
uniform float waves = 6.0; // [1, 50] How many waves fit in the height.

// uv runs from 0 to 1, from the top left. source(uv) reads the picture anywhere, and resolution is
// its size in pixels. time counts the seconds since the clip began.
vec4 effect(vec2 uv) {
    float shift = depth * sin(6.2831853 * (uv.y * waves + 0.5 * time));
    return source(uv + vec2(shift / resolution.x, 0.0));
}
