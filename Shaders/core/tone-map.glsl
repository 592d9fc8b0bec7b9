// Rolls highlights off with the curve of ITU-R BT.2390, section 5.4, which works on PQ values.
// It scales all three components by what it does to the largest, and so keeps hues.
uniform float sourcePeak; // In linear light, with SDR white at 1.
uniform float targetPeak;

float toPQ(float light) {
    return halationToPQ(vec3(light)).x;
}

vec4 color(vec4 pixel) {
    float top = toPQ(sourcePeak);
    float ceiling = toPQ(targetPeak) / top;
    float knee = 1.5 * ceiling - 0.5;

    float brightest = max(max(pixel.r, pixel.g), max(pixel.b, 1e-6));
    float t = (min(toPQ(brightest) / top, 1.0) - knee) / (1.0 - knee);
    // With that knee, the recommendation's Hermite spline reduces to this cubic.
    float rolled = ceiling - (ceiling - knee) * (1.0 - t) * (1.0 - t) * (1.0 - t);
    float gain = t > 0.0 ? halationFromPQ(vec3(rolled * top)).x / brightest : 1.0;
    return vec4(pixel.rgb * gain, pixel.a);
}
