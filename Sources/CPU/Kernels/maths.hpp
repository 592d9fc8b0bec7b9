// Functions of vectors, to about a float's own precision. libm would take one lane at a time.
#pragma once
#include "vector.hpp"

namespace {

constexpr double pi = 3.14159265358979323846;
constexpr double ln2 = 0.69314718055994530942;
constexpr uint32_t signBit = 0x80000000;

INLINE Floats magnitude(Floats x) {
    return Floats(Words(x) & ~signBit);
}

/// The nearest value from 0 to 1. Floats of one sign are ordered as their bits are, and comparing
/// those leaves the multipliers free.
INLINE Floats saturated(Floats x) {
    if constexpr (isSSE2) {
        return clamp(x, 0.0f, 1.0f);
    } else {
        return Floats(minimum(maximum(Ints(x), Ints(0)), Ints(Floats(1.0f))));
    }
}

/// The nearest whole number, with halves going to the even one.
INLINE Floats nearest(Floats x) {
    if constexpr (isSSE2) {
        // From 2^23 up, floats have no fraction.
        const Floats big = Floats(Words(Floats(0x1p23f)) | (Words(x) & signBit));
        return magnitude(x) < 0x1p23f ? (x + big) - big : x;
    } else {
        return __builtin_elementwise_roundeven(x);
    }
}

INLINE Floats roundDown(Floats x) {
    if constexpr (isSSE2) {
        const Floats whole = nearest(x);
        return whole > x ? whole - 1.0f : whole;
    } else {
        return __builtin_elementwise_floor(x);
    }
}

/// The first terms of a power series, whose coefficients `Term` gives.
template <int Count, auto Term, int Power = 0> INLINE Floats series(Floats x) {
    constexpr float coefficient = Term(Power);
    if constexpr (Power == Count - 1) {
        return coefficient;
    } else {
        return series<Count, Term, Power + 1>(x) * x + coefficient;
    }
}

constexpr double taylorTerm(double base, int power) {
    return power == 0 ? 1 : taylorTerm(base, power - 1) * base / power;
}

INLINE Floats powerOfTwo(Floats x) {
    x = clamp(x, -127.0f, 127.0f);
    // This sum has the nearest whole number in its lowest bits.
    const Floats shifted = x + 0x1.8p23f;
    const Floats fraction = x - (shifted - 0x1.8p23f);
    const Floats whole = Floats((Words(shifted) + 127) << 23);
    return whole * series<7, [](int power) { return taylorTerm(ln2, power); }>(fraction);
}

/// Zero and all below it give minus infinity.
INLINE Floats logarithm(Floats x) {
    // With x = m 2^e and m between the roots of a half and of two, ln m = 2 artanh((m-1)/(m+1)).
    const Ints exponent = Ints(Words(x) - Words(Floats(0.70710678f))) >> 23;
    const Floats mantissa = Floats(Words(x) - (Words(exponent) << 23));
    const Floats ratio = (mantissa - 1.0f) / (mantissa + 1.0f);
    const Floats sum =
        series<4, [](int power) { return 2 / ln2 / (2 * power + 1); }>(ratio * ratio);
    return x > 0.0f ? ratio * sum + convert<float>(exponent) : Floats(-__builtin_inff());
}

/// The sine of `x` plus `halfTurns` times pi.
INLINE Floats sine(Floats x, float halfTurns) {
    const Floats shifted = x * float(1 / pi) + halfTurns + 0x1.8p23f;
    const Floats turns = (shifted - 0x1.8p23f) - halfTurns;
    // Pi is taken in two parts, of which the first is so short that its multiples are exact.
    const Floats rest = (x - turns * 3.140625f) - turns * float(pi - 3.140625);
    constexpr auto term = [](int power) {
        return (power % 2 ? -1 : 1) * taylorTerm(1, 2 * power + 1);
    };
    return Floats(Words(rest * series<6, term>(rest * rest)) ^ Words(shifted) << 31);
}

INLINE Floats arctangent(Floats y, Floats x) {
    const Floats across = magnitude(x), up = magnitude(y);
    const Floats small = minimum(across, up), large = maximum(maximum(across, up), Floats(1e-30f));
    // Angles above a sixteenth of a turn are measured from the diagonal, where the series is quick.
    const Ints isSteep = small > large * 0.41421356f;
    const Floats ratio = (isSteep ? small - large : small) / (isSteep ? small + large : large);
    constexpr auto term = [](int power) { return (power % 2 ? -1.0 : 1.0) / (2 * power + 1); };
    Floats angle = ratio * series<7, term>(ratio * ratio) + (isSteep ? Floats(pi / 4) : Floats(0));
    angle = up > across ? float(pi / 2) - angle : angle;
    angle = x < 0.0f ? float(pi) - angle : angle;
    return Floats(Words(angle) | (Words(y) & signBit));
}

} // namespace
