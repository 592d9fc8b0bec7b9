// Gives a scene's light in BT.2020 the contrast that HLG has at 1,000 nits (ITU-R BT.2100).
vec4 color(vec4 pixel) {
    vec3 light = max(pixel.rgb, 0.0);
    float luminance = dot(light, halationLuma2020);
    return vec4(light * pow(max(luminance, 1e-9), 0.2), pixel.a);
}
