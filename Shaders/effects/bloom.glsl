// Spreads a soft glow from the brightest parts, in their own colours.
//
// For example: amount=1.5,threshold=0.65,radius=14
uniform float amount = 0.7;    // [0, 4] How strong the glow is.
uniform float threshold = 0.6; // [0, 0.99] The luma above which things glow.
uniform float radius = 24.0;   // [0, 500] px How far the glow reaches.
#pragma pass bright = highlights scale 0.5
#pragma pass glow = blur(bright, radius)

// A highlight in HDR has a white of its own, so that its glow keeps its hue.
float white(vec4 pixel) {
    return hdrInput ? max(max(pixel.r, pixel.g), max(pixel.b, 1.0)) : 1.0;
}

vec4 highlights(vec2 uv) {
    vec4 pixel = source(uv);
    pixel = clamp(vec4(pixel.rgb / white(pixel), pixel.a), 0.0, 1.0);
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    float share = max(luma - threshold, 0.0) / (1.0 - threshold);
    return vec4(pixel.rgb * share * pixel.a, 1.0);
}

vec4 effect(vec2 uv) {
    vec4 pixel = source(uv);
    // Screening nears white gently, where adding would burn out.
    vec3 room = clamp(white(pixel) - pixel.rgb, 0.0, white(pixel));
    return vec4(pixel.rgb + room * min(amount * glow(uv).rgb, 1.0), pixel.a);
}
