// Shows the least, the mean and the most of a ramp from 0.2 to 0.6.
#pragma pass ramp = draw size 3x2 data mipmaps
#pragma pass large = enlarge scale 2 repeat 2
#pragma pass least = min(ramp)
#pragma pass middle = mean(ramp)
#pragma pass most = max(ramp)
#pragma pass bins = histogram(source, 4)

vec4 draw(vec2 uv) { return vec4(0.1 + 0.6 * uv.x); }

vec4 enlarge(vec2 uv) { return source(uv); }

vec4 effect(vec2 uv) {
    float whole = large(uv).a * step(0.01, bins(vec2(0.9, 0.5)).r);
    return vec4(least(uv).r, middle(uv).r, most(uv).r, whole);
}
