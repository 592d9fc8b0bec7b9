// Bends straight lines as a wide lens does, or straightens them. The picture stays filled.
//
// For example: amount=0.6
uniform float amount = 0.2; // [-0.3, 1] Above 0 bulges like a barrel, and below it pinches.

vec4 effect(vec2 uv) {
    vec2 offset = uv - 0.5;
    vec2 point = 2.0 * offset * resolution;
    // The squared distance, from 0 at the centre to 1 in the corners.
    float reach = dot(point, point) / dot(resolution, resolution);
    return source(0.5 + offset * (1.0 + amount * reach) / (1.0 + max(amount, 0.0)));
}
