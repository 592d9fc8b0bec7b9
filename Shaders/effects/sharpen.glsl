// Crispens edges with an unsharp mask. It works on luma alone, so it adds no coloured fringes.
//
// For example: amount=2,radius=1
uniform float amount = 0.8; // [0, 10] How much of the fine detail to add again.
uniform float radius = 1.5; // [0, 100] px The size of that detail.
#pragma pass soft = blur(source, radius)

vec4 effect(vec2 uv) {
    vec4 pixel = source(uv);
    float detail = dot(pixel.rgb - soft(uv).rgb, vec3(0.2126, 0.7152, 0.0722));
    return vec4(pixel.rgb + amount * detail, pixel.a);
}
