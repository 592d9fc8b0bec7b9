// GLSL leaves a negative number's power undefined. Shaders from other hosts count on what drivers
// make of it there: the true result for a whole exponent, and some number for any other.

#define HALATION_POW(type)                                                              \
    type halation_pow(type base, type exponent) {                                       \
        type isOdd = step(abs(mod(exponent, 2.0) - 1.0), type(0.0));                    \
        return pow(abs(base), exponent) * (1.0 - 2.0 * isOdd * step(base, type(0.0))); \
    }

HALATION_POW(float)
HALATION_POW(vec2)
HALATION_POW(vec3)
HALATION_POW(vec4)
