// Halves the light, by way of both kinds of pass.
uniform float radius = 2.0; // [0, 10] px The blur.
#pragma linear
#pragma pass dim = quarter scale 0.5
#pragma pass soft = blur(dim, radius)

vec4 quarter(vec2 uv) { return vec4(source(uv).rgb / 4.0, 1.0); }

vec4 effect(vec2 uv) { return vec4(dim(uv).rgb + soft(uv).rgb, 1.0); }
