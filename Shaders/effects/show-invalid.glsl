// Paints pixels that are not a number magenta, infinite ones cyan, and the rest dark grey.

vec4 color(vec4 pixel) {
    if (any(isnan(pixel))) {
        return vec4(1.0, 0.0, 1.0, 1.0);
    }
    if (any(isinf(pixel))) {
        return vec4(0.0, 1.0, 1.0, 1.0);
    }
    float luma = dot(clamp(pixel.rgb, 0.0, 1.0), vec3(0.2126, 0.7152, 0.0722));
    return vec4(vec3(0.5 * luma), pixel.a);
}
