// Derivatives without neighbours to ask. The effect runs one pixel across, one pixel along the
// other axis, and then in place. The first two rounds note each derivative's argument, and
// compilers drop all else that they work out.

const int halationDerivativeLimit = 32;
vec4 halationAcross[halationDerivativeLimit];
vec4 halationAlong[halationDerivativeLimit];
int halationRound;
// How many derivatives this round has taken.
int halationDerivative;

void halationDifferences(vec4 value, out vec4 across, out vec4 along) {
    int index = halationDerivative++;
    across = along = vec4(0.0);
    if (index >= halationDerivativeLimit) {
        return;
    } else if (halationRound == 0) {
        halationAcross[index] = value;
    } else if (halationRound == 1) {
        halationAlong[index] = value;
    } else {
        across = halationAcross[index] - value;
        along = halationAlong[index] - value;
    }
}

#define HALATION_DERIVATIVE(name, result)                                \
    vec4 name(vec4 value) {                                              \
        vec4 across, along;                                              \
        halationDifferences(value, across, along);                       \
        return result;                                                   \
    }                                                                    \
    vec3 name(vec3 value) { return name(vec4(value, 0.0)).xyz; }         \
    vec2 name(vec2 value) { return name(vec4(value, 0.0, 0.0)).xy; }     \
    float name(float value) { return name(vec4(value, 0.0, 0.0, 0.0)).x; }

HALATION_DERIVATIVE(halation_dFdx, across)
HALATION_DERIVATIVE(halation_dFdy, along)
HALATION_DERIVATIVE(halation_fwidth, abs(across) + abs(along))
