// Rims highlights with red, as light does when it bounces off the back of film.
//
// For example: amount=3,threshold=0.5,radius=4
uniform float amount = 1.0;              // [0, 4] How strong the rim is.
uniform float threshold = 0.6;           // [0, 0.99] The luma above which things get one.
uniform float radius = 12.0;             // [0, 200] px How far it reaches.
uniform vec3 tint = vec3(1.0, 0.2, 0.0); // [color] Its colour.
#pragma pass bright = highlights scale 0.5
#pragma pass glow = blur(bright, radius)

float strength(vec4 pixel) {
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    return clamp((luma - threshold) / (1.0 - threshold), 0.0, 1.0) * pixel.a;
}

vec4 highlights(vec2 uv) {
    return vec4(vec3(strength(source(uv))), 1.0);
}

vec4 effect(vec2 uv) {
    vec4 pixel = source(uv);
    // Only light that comes from brighter neighbours shows, so an even sky keeps its colour.
    float spill = min(amount * max(glow(uv).r - strength(pixel), 0.0), 1.0);
    return vec4(pixel.rgb + clamp(1.0 - pixel.rgb, 0.0, 1.0) * tint * spill, pixel.a);
}
