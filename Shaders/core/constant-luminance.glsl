// From the constant-luminance signals of ITU-R BT.2020, table 4, to red, green and blue.

vec3 toScene(vec3 signal) {
    vec3 curved = pow(max(signal + 0.0993, 0.0) / 1.0993, vec3(1.0 / 0.45));
    return mix(curved, signal / 4.5, lessThan(signal, vec3(4.5 * 0.0181)));
}

vec4 color(vec4 pixel) {
    vec2 spans = mix(vec2(1.9404, 1.7184), vec2(1.5816, 0.9936), greaterThan(pixel.yz, vec2(0.0)));
    vec2 blueAndRed = pixel.x + pixel.yz * spans;
    vec3 scene = toScene(vec3(blueAndRed.y, pixel.x, blueAndRed.x));
    float light = (scene.y - dot(scene.rb, halationLuma2020.rb)) / halationLuma2020.g;
    float green = light < 0.0181 ? 4.5 * light : 1.0993 * pow(max(light, 0.0), 0.45) - 0.0993;
    return vec4(blueAndRed.y, green, blueAndRed.x, pixel.a);
}
