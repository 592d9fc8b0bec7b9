// Fades to a colour, and from that into the next clip.
uniform vec4 color = vec4(0.0, 0.0, 0.0, 1.0); // [color] What shows half way.

vec4 transition(vec2 uv) {
    vec4 clip = progress < 0.5 ? getFromColor(uv) : getToColor(uv);
    return mix(vec4(color.rgb * color.a, color.a), clip, abs(2.0 * progress - 1.0));
}
