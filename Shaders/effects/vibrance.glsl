// Strengthens muted colours, and leaves those that are already strong.
//
// For example: amount=1.2
uniform float amount = 0.5; // [-1, 2] Below 0 mutes them further.

vec4 color(vec4 pixel) {
    float most = max(pixel.r, max(pixel.g, pixel.b));
    float least = min(pixel.r, min(pixel.g, pixel.b));
    // The floor keeps noise near black from counting as strong colour.
    float muted = 1.0 - min((most - least) / max(most, 0.1), 1.0);
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    return vec4(mix(vec3(luma), pixel.rgb, 1.0 + amount * muted * muted), pixel.a);
}
