// Takes a camera's log signal to the scene's light, as `Camera.Curve` describes it.
uniform vec2 codes; // The scale and the offset from the signal to what its paper counts.
uniform vec4 upper; // The cut, the gain, the offset and the floor.
uniform vec4 lower; // The black, the slope, the power and the lift.

vec4 color(vec4 pixel) {
    vec3 signal = pixel.rgb * codes.x + codes.y;
    vec3 toe = (signal - lower.x) / lower.y;
    if (lower.z != 1.0) {
        toe = pow(max(toe, 1e-20), vec3(lower.z)) + lower.w;
    }
    vec3 rest = exp2(upper.y * signal + upper.z) - upper.w;
    return vec4(mix(toe, rest, greaterThanEqual(signal, vec3(upper.x))), pixel.a);
}
