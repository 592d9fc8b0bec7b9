// Fades to a colour, and from that into the next clip.
uniform vec4 color = vec4(0.0, 0.0, 0.0, 1.0); // [color] What shows half way.

// ITU-R BT.2087, column by column.
const mat3 toBT2020 = mat3(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0114, 0.8956);

vec4 transition(vec2 uv) {
    vec4 clip = progress < 0.5 ? getFromColor(uv) : getToColor(uv);
    // It looks as a clip of that colour does. In PQ, white as it is would be 10,000 nits.
    vec3 rgb = hdr ? fromLinear(toBT2020 * pow(abs(color.rgb), vec3(2.4))) : color.rgb;
    return mix(vec4(rgb * color.a, color.a), clip, abs(2.0 * progress - 1.0));
}
