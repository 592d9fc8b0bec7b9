// Premultiplies a picture, and weighs it by the coverage below it or by the rest.
uniform bool takesRest;

vec4 effect(vec2 uv) {
    float covered = below(uv).r;
    float weight = takesRest ? 1.0 - covered : covered;
    vec4 result = vec4(0.0);
    if (weight > 0.0) {
        result = halationPremultiplied(source(uv)) * weight;
    }
    return result;
}
