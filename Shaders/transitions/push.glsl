// Pushes one clip out of the frame with the next.
uniform int direction = 0; // [left | right | up | down] Where both clips move.

vec4 transition(vec2 uv) {
    vec2 heading = vec2(direction == 1, direction == 2) - vec2(direction == 0, direction == 3);
    vec2 point = uv - heading * smoothstep(0.0, 1.0, progress);
    // How many pixels this one lies behind the first clip's trailing edge.
    float behind = -dot(0.5 * abs(heading) + (point - 0.5) * heading, resolution);
    return mix(getFromColor(point), getToColor(point + heading), clamp(behind + 0.5, 0.0, 1.0));
}
