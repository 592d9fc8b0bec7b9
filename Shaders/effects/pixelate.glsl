// Turns the picture, or a part of it, into large squares.
//
// For example: size=10,region=0.4/0.15/0.9/0.85
uniform float size = 16.0;                      // [1, 1000] px The side of a square.
uniform vec4 region = vec4(0.0, 0.0, 1.0, 1.0); // [0, 1] The part's left, top, right and bottom.
#pragma uncropped

vec4 weighted(vec2 point) {
    vec4 pixel = source(point / resolution);
    return vec4(pixel.rgb * pixel.a, pixel.a);
}

vec4 effect(vec2 uv) {
    // The nudge settles a pixel whose centre lies on a border the same way on every device.
    vec2 point = uv * resolution + 0.01;
    // Any two opposite corners will do, since a region that hid nothing could show a face.
    vec4 part = vec4(min(region.xy, region.zw), max(region.xy, region.zw));
    vec2 start = part.xy * resolution;
    // At the picture's own edges the region reaches on, over any pixel that is partly covered.
    bvec4 isBeyond = greaterThan(vec4(start, point), vec4(point, part.zw * resolution));
    bvec4 isEdge = equal(part, vec4(0.0, 0.0, 1.0, 1.0));
    if (dot(vec4(isBeyond), 1.0 - vec4(isEdge)) > 0.0) {
        return source(uv);
    }
    vec2 center = start + (floor((point - start) / size) + 0.5) * size;
    // One sample for a square would flicker as things move under it.
    vec2 reach = vec2(0.25, -0.25) * size;
    vec4 sum = weighted(center + reach.xx) + weighted(center + reach.xy) +
               weighted(center + reach.yx) + weighted(center + reach.yy);
    return vec4(sum.rgb / max(sum.a, 1e-4), sum.a / 4.0);
}
