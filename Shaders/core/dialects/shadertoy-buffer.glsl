// What comes after the code of one of Shadertoy's buffers.

vec4 host_entry(vec2 host_at) {
    vec4 host_color;
    mainImage(host_color, vec2(gl_FragCoord));
    return host_color;
}
