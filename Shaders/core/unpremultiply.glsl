// From premultiplied colours to straight ones. A glow has more light than its alpha allows, or no
// alpha at all. It gets as much as its light needs, which keeps it exact over black.
vec4 color(vec4 pixel) {
    float alpha = max(pixel.a, min(max(pixel.r, max(pixel.g, pixel.b)), 1.0));
    return vec4(pixel.rgb / max(alpha, 1e-4), alpha);
}
