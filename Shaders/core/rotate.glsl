// Turns a picture clockwise about a pivot. Lengths are in pixels.
uniform vec2 turn;   // The angle's cosine and sine.
uniform vec2 target; // Where the pivot lands.
uniform vec2 pivot;  // The pivot, from the picture's top left.
uniform vec2 extent; // The picture's size.

vec4 effect(vec2 uv) {
    vec2 offset = uv * resolution - target;
    vec2 point = pivot + vec2(dot(offset, turn), dot(offset, vec2(-turn.y, turn.x)));
    vec2 inside = clamp(min(point, extent - point) + 0.5, 0.0, 1.0);
    vec4 pixel = source(point / extent);
    return vec4(pixel.rgb, pixel.a * inside.x * inside.y);
}
