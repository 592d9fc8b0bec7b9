// Rolls highlights off, so that the source's peak becomes the target's. It scales all three
// components by what it does to the largest, and so keeps hues.
//
// Light below the knee is kept. Above it runs a Möbius curve, which starts at slope 1 and still
// rises at the peak. That of ITU-R BT.2390 ends flat, and leaves no detail in a phone's skies.
uniform float sourcePeak; // In linear light, with SDR white at 1.
uniform float targetPeak;

vec4 color(vec4 pixel) {
    float knee = 0.4 * targetPeak;
    float bend = 1.0 / (targetPeak - knee) - 1.0 / (sourcePeak - knee);

    float brightest = max(max(pixel.r, pixel.g), max(pixel.b, knee));
    float over = min(brightest, sourcePeak) - knee;
    float rolled = knee + over / (1.0 + bend * over);
    return vec4(pixel.rgb * (rolled / brightest), pixel.a);
}
