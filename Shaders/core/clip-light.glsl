// Keeps linear light in BT.2020 within what an HDR signal holds, as writing that signal would.
uniform float peak;  // With SDR white at 1.
uniform float gamma; // The display's system gamma. The signal holds the light from before it.

vec3 bent(vec3 light, float power) {
    if (gamma == 1.0) {
        return light;
    }
    return light * pow(max(dot(light, halationLuma2020), 1e-9), power - 1.0);
}

vec4 color(vec4 pixel) {
    vec3 scene = bent(max(pixel.rgb, 0.0) / peak, 1.0 / gamma);
    return vec4(bent(min(scene, 1.0), gamma) * peak, pixel.a);
}
