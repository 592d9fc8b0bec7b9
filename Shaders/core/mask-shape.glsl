// Gives the distance to an ellipse or a rectangle in red.
uniform vec4 window; // The scale and the offset from `uv` to the source.
uniform vec4 place;  // Its centre, and half its size.
uniform vec3 turn;   // The angle's cosine and sine, and 1 for an ellipse.

vec4 color(vec4 pixel) {
    vec2 offset = uv * window.xy + window.zw - place.xy;
    vec2 point = abs(vec2(dot(offset, turn.xy), dot(offset, vec2(-turn.y, turn.x)))) + 1e-7;
    if (turn.z > 0.0) {
        // The ellipse's function over its gradient is exact at its edge, and for a circle.
        float level = length(point / place.zw);
        return vec4((level - 1.0) * level / length(point / place.zw / place.zw), pixel.gba);
    }
    vec2 beyond = point - place.zw;
    return vec4(length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0), pixel.gba);
}
