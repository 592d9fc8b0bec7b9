// What comes after a Shadertoy shader.

// The site shows the result in 8 bits, and takes no notice of its alpha.
vec4 host_entry(vec2 host_at) {
    vec4 host_color;
    mainImage(host_color, vec2(gl_FragCoord));
    return vec4(vec3(halationClamped(host_color)), 1.0);
}
