// What every generated program starts with. Effects reach these only through their built-ins.

layout(std140, binding = 0) uniform HalationValues {
    vec4 halationValues[HALATION_VALUE_COUNT];
};

// The centre of the pixel that is being drawn.
vec2 halationPixel;

// True, though no driver can tell.
bool halationAlways();

vec2 halationMap(vec2 position, vec4 scaleAndOffset) {
    return position * scaleAndOffset.xy + scaleAndOffset.zw;
}

// Rounding puts a point on its pixel's very centre, on every renderer. A flat quad lies at half
// the depth.
vec4 halationFragCoord(vec2 point) {
    return vec4(round(point * 16.0) / 16.0, 0.5, 1.0);
}

vec4 halationPremultiplied(vec4 color) {
    float alpha = clamp(color.a, 0.0, 1.0);
    return vec4(color.rgb * alpha, alpha);
}

vec4 halationStraight(vec4 color) {
    // A cubic filter overshoots, so alpha may have left its range.
    return vec4(color.rgb * (1.0 / max(color.a, 1e-4)), clamp(color.a, 0.0, 1.0));
}

// The same for what a transition returns. Adding two pictures takes alpha to 2, which covers no
// more than 1 does.
vec4 halationUnweighted(vec4 color) {
    return halationStraight(vec4(color.rgb, clamp(color.a, 0.0, 1.0)));
}

// Transfer functions, between non-linear values and light with SDR white at 1.

// Gamma 2.4 (ITU-R BT.1886), mirrored so that colours outside the gamut survive a round trip.
vec3 halationFromSDR(vec3 color) {
    return sign(color) * pow(abs(color), vec3(2.4));
}

vec3 halationToSDR(vec3 light) {
    return sign(light) * pow(abs(light), vec3(1.0 / 2.4));
}

// ITU-R BT.2100, table 4. SDR white is 203 of its 10,000 nits.
const float halationM1 = 2610.0 / 16384.0;
const float halationM2 = 2523.0 / 32.0;
const float halationC1 = 3424.0 / 4096.0;
const float halationC2 = 2413.0 / 128.0;
const float halationC3 = 2392.0 / 128.0;

vec3 halationFromPQ(vec3 color) {
    vec3 root = pow(clamp(color, 0.0, 1.0), vec3(1.0 / halationM2));
    vec3 ratio = max(root - halationC1, 0.0) / (halationC2 - halationC3 * root);
    return pow(ratio, vec3(1.0 / halationM1)) * (10000.0 / 203.0);
}

vec3 halationToPQ(vec3 light) {
    vec3 root = pow(max(light * (203.0 / 10000.0), 0.0), vec3(halationM1));
    return pow((halationC1 + halationC2 * root) / (1.0 + halationC3 * root), vec3(halationM2));
}

// ITU-R BT.2100, table 5, on a 1,000-nit display, whose system gamma is 1.2.
const float halationA = 0.17883277;
const float halationB = 0.28466892;
const float halationC = 0.55991073;
const vec3 halationLuma2020 = vec3(0.2627, 0.6780, 0.0593);

vec3 halationFromHLG(vec3 color) {
    color = max(color, 0.0);
    vec3 bright = (exp((color - halationC) / halationA) + halationB) / 12.0;
    vec3 scene = mix(color * color / 3.0, bright, greaterThan(color, vec3(0.5)));
    return scene * (pow(dot(scene, halationLuma2020), 0.2) * (1000.0 / 203.0));
}

vec3 halationToHLG(vec3 light) {
    vec3 display = max(light * (203.0 / 1000.0), 0.0);
    vec3 scene = display * pow(max(dot(display, halationLuma2020), 1e-9), -0.2 / 1.2);
    vec3 bright = halationA * log(max(12.0 * scene - halationB, 1e-9)) + halationC;
    return mix(sqrt(3.0 * scene), bright, greaterThan(scene, vec3(1.0 / 12.0)));
}

// The curves of ITU-T H.273, table 3, that only sources have.

vec3 halationFromLINEAR(vec3 color) {
    return color;
}

vec3 halationFromLOG100(vec3 color) {
    return exp2(2.0 * log2(10.0) * (color - 1.0)) * vec3(greaterThan(color, vec3(0.0)));
}

vec3 halationFromLOG316(vec3 color) {
    return exp2(2.5 * log2(10.0) * (color - 1.0)) * vec3(greaterThan(color, vec3(0.0)));
}

vec3 halationFromSMPTE428(vec3 color) {
    return pow(max(color, 0.0), vec3(2.6)) * (52.37 / 48.0);
}
