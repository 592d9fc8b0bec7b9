// Slides the next clip in over the one before, which stays still.
uniform int direction = 0; // [left | right | up | down] Where the next clip moves.

vec4 transition(vec2 uv) {
    vec2 heading = vec2(direction == 1, direction == 2) - vec2(direction == 0, direction == 3);
    vec2 point = uv + heading * (1.0 - smoothstep(0.0, 1.0, progress));
    // The leading edge covers part of a pixel, so that it moves evenly.
    float inside = dot(0.5 * abs(heading) - (point - 0.5) * heading, resolution);
    return mix(getFromColor(uv), getToColor(point), clamp(inside + 0.5, 0.0, 1.0));
}
