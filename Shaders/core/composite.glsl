// Draws a picture over another, by the formulas of W3C Compositing and Blending Level 1.
uniform float opacity;
uniform vec4 area; // The left, top, right and bottom of the picture, in pixels.
uniform int mode;  // [normal | multiply | screen | overlay | add]

vec3 blendInRange(vec3 under, vec3 over) {
    switch (mode) {
    case 1:
        return under * over;
    case 2:
        return under + over - under * over;
    case 3:
        vec3 light = 1.0 - 2.0 * (1.0 - under) * (1.0 - over);
        return mix(2.0 * under * over, light, greaterThan(under, vec3(0.5)));
    case 4:
        return min(under + over, 1.0);
    }
    return over;
}

// Those formulas are for 0 to 1, and beyond it would make two highlights dark. So highlights and
// wide colours are set aside, and come back as far as each mode lets its layer through.
vec3 blend(vec3 under, vec3 over) {
    if (!hdrInput || mode == 0) {
        return blendInRange(under, over);
    }
    vec3 low = clamp(under, 0.0, 1.0);
    vec3 high = clamp(over, 0.0, 1.0);
    vec3 mixed = blendInRange(low, high);
    switch (mode) {
    case 1:
        return mixed + (under - low) * high + (over - high) * low;
    case 3:
        return mixed + under - low;
    }
    return mixed + (under - low) + (over - high);
}

vec4 effect(vec2 uv) {
    vec4 result = below(uv);
    // An edge that falls inside a pixel covers part of it, so a picture can move by sub-pixels.
    // Rows are tested first, so that the CPU renderer passes over most of them in one step.
    float down = min(halationPixel.y + 0.5, area.w) - max(halationPixel.y - 0.5, area.y);
    bool isInRows = down > 0.0;
    float across = min(halationPixel.x + 0.5, area.z) - max(halationPixel.x - 0.5, area.x);
    if (isInRows && across > 0.0) {
        vec4 over = source(uv);
        float under = clamp(result.a, 0.0, 1.0);
        float alpha = clamp(over.a, 0.0, 1.0) * opacity * down * across;
        float rest = under * (1.0 - alpha);
        vec3 mixed = mix(over.rgb, blend(result.rgb, over.rgb), under);
        result = halationStraight(vec4(mixed * alpha + result.rgb * rest, alpha + rest));
    }
    return result;
}
