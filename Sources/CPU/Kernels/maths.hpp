// The simple operations, to about a float's own precision. libm would take one lane at a time.
//
// They are written once for two kinds of `Floats`: those of vector.hpp, which work them out, and
// those of traced.hpp, which compile them. The two agree to the bit, as long as no expression here
// adds to a product but through `fused`.
#pragma once

namespace {

constexpr double pi = 3.14159265358979323846;
constexpr double ln2 = 0.69314718055994530942;
constexpr uint32_t signBit = 0x80000000;

INLINE Floats magnitude(Floats x) {
    return Floats(Words(x) & ~signBit);
}

/// The nearest value from 0 to 1, or 0 for NaN.
INLINE Floats saturated(Floats x) {
    return clamp(x, 0.0f, 1.0f);
}

/// The first terms of a power series, whose coefficients `Term` gives.
template <int Count, auto Term, int Power = 0> INLINE Floats series(Floats x) {
    constexpr float coefficient = Term(Power);
    if constexpr (Power == Count - 1) {
        return coefficient;
    } else {
        return fused(series<Count, Term, Power + 1>(x), x, coefficient);
    }
}

constexpr double taylorTerm(double base, int power) {
    return power == 0 ? 1 : taylorTerm(base, power - 1) * base / power;
}

INLINE Floats powerOfTwo(Floats x) {
    x = clamp(x, -127.0f, 128.0f);
    // This sum has the nearest whole number in its lowest bits.
    const Floats shifted = x + 0x1.8p23f;
    const Floats fraction = x - (shifted - 0x1.8p23f);
    const Floats whole = Floats((Words(shifted) + 127) << 23);
    return whole * series<7, [](int power) { return taylorTerm(ln2, power); }>(fraction);
}

/// To the base 2, of a number above zero.
INLINE Floats logarithm(Floats x) {
    // With x = m 2^e and m between the roots of a half and of two, ln m = 2 artanh((m-1)/(m+1)).
    const Ints exponent = Ints(Words(x) - Words(Floats(0.70710678f))) >> 23;
    const Floats mantissa = Floats(Words(x) - (Words(exponent) << 23));
    const Floats ratio = (mantissa - 1.0f) / (mantissa + 1.0f);
    const Floats sum =
        series<4, [](int power) { return 2 / ln2 / (2 * power + 1); }>(ratio * ratio);
    return fused(ratio, sum, convert<float>(exponent));
}

/// The sine of `x`, or its cosine. A hash multiplies that by 40,000 or so, and needs every bit.
template <bool IsCosine> INLINE Floats sine(Floats x) {
    // Past six million, floats lie half a radian apart, and any value in range will do.
    x = fused(nearest(x * float(0x1p-22 / pi)), float(-0x1p22 * pi), x);
    const Floats shifted =
        IsCosine ? fused(x, float(1 / pi), 0.5f) + 0x1.8p23f : fused(x, float(1 / pi), 0x1.8p23f);
    const Floats turns = IsCosine ? (shifted - 0x1.8p23f) - 0.5f : shifted - 0x1.8p23f;
    // Pi is taken in three parts, of which two are so short that their multiples are exact.
    constexpr float high = 3.140625f, middle = 0x1.fb4p-11f, low = pi - high - middle;
    const Floats rest = fused(turns, -low, fused(turns, -middle, fused(turns, -high, x)));
    constexpr auto term = [](int power) {
        return (power % 2 ? 1 : -1) * taylorTerm(1, 2 * power + 3);
    };
    const Floats square = rest * rest;
    const Floats value = fused(rest * square, series<5, term>(square), rest);
    const Floats bounded = minimum(Floats(1.0f), maximum(Floats(-1.0f), value));
    return Floats(Words(bounded) ^ Words(shifted) << 31);
}

INLINE Floats arctangent(Floats y, Floats x) {
    const Floats across = magnitude(x), up = magnitude(y);
    const Floats small = minimum(across, up), large = maximum(maximum(across, up), Floats(1e-30f));
    // Angles above a sixteenth of a turn are measured from the diagonal, where the series is quick.
    const Ints isSteep = large * 0.41421356f < small;
    const Floats ratio =
        select(isSteep, small - large, small) / select(isSteep, small + large, large);
    constexpr auto term = [](int power) { return (power % 2 ? -1.0 : 1.0) / (2 * power + 1); };
    const Floats start = Floats(Ints(Floats(float(pi / 4))) & isSteep);
    Floats angle = fused(ratio, series<7, term>(ratio * ratio), start);
    angle = select(across < up, float(pi / 2) - angle, angle);
    angle = select(x < 0.0f, float(pi) - angle, angle);
    return Floats(Words(angle) | (Words(y) & signBit));
}

/// NaN becomes 0, and what is too large the nearest that fits.
INLINE Ints toSigned(Floats x) {
    return convert<int32_t>(clamp(x, -0x1p31f, 0x1.fffffep30f)) & (x == x);
}

INLINE Words toUnsigned(Floats x) {
    x = clamp(x, 0.0f, 0x1.fffffep31f);
    const Ints isHigh = Floats(0x1p31f) <= x;
    return Words(convert<int32_t>(select(isHigh, x - 0x1p31f, x))) | (Words(isHigh) & signBit);
}

/// No operands make these trap or be undefined, since lanes that a branch leaves out hold anything.
template <int Operation> INLINE Floats apply(Floats a, Floats b, Floats c) {
    const Words i = Words(a), j = Words(b);
    switch (Operation) {
    case HalationOperationAdd:
        return a + b;
    case HalationOperationSubtract:
        return a - b;
    case HalationOperationMultiply:
        return a * b;
    case HalationOperationMultiplySaturating:
        return saturated(a * b);
    case HalationOperationMultiplyAdd:
        return fused(a, b, c);
    case HalationOperationMix:
        // In this form a fraction of 0 or 1 gives one end exactly, however large the other is.
        return fused(b, c, fused(-a, c, a));
    case HalationOperationDivide:
        return a / b;
    case HalationOperationMinimum:
        return minimum(a, b);
    case HalationOperationMaximum:
        return maximum(a, b);
    case HalationOperationLeastNumber:
        return leastNumber(a, b);
    case HalationOperationGreatestNumber:
        return greatestNumber(a, b);
    case HalationOperationFloor:
        return roundDown(a);
    case HalationOperationRound:
        return nearest(a);
    case HalationOperationSquareRoot:
        return squareRoot(a);
    case HalationOperationExp2:
        return powerOfTwo(a);
    case HalationOperationLog2: {
        const Floats beyond =
            select(a == 0.0f, Floats(-__builtin_inff()), Floats(__builtin_nanf("")));
        return select(Floats(0.0f) < a, logarithm(a), beyond);
    }
    case HalationOperationPower:
        // A base of zero or less has a logarithm of minus infinity here.
        return powerOfTwo(select(Floats(0.0f) < a, logarithm(a), Floats(-__builtin_inff())) * b);
    case HalationOperationSine:
        return sine<false>(a);
    case HalationOperationCosine:
        return sine<true>(a);
    case HalationOperationArctangent:
        return arctangent(a, b);
    case HalationOperationLess:
        return Floats(a < b);
    case HalationOperationLessOrEqual:
        return Floats(a <= b);
    case HalationOperationEqual:
        return Floats(a == b);
    case HalationOperationToSigned:
        return Floats(toSigned(a));
    case HalationOperationToUnsigned:
        return Floats(toUnsigned(a));
    case HalationOperationFromSigned:
        return convert<float>(Ints(i));
    case HalationOperationFromUnsigned:
        return fused(convert<float>(Ints(i >> 16)), 65536.0f, convert<float>(Ints(i & 0xFFFF)));
    case HalationOperationIntegerAdd:
        return Floats(i + j);
    case HalationOperationIntegerSubtract:
        return Floats(i - j);
    case HalationOperationIntegerMultiply:
        return Floats(i * j);
    case HalationOperationIntegerMinimum:
        return Floats(minimum(Ints(i), Ints(j)));
    case HalationOperationIntegerMaximum:
        return Floats(maximum(Ints(i), Ints(j)));
    case HalationOperationShiftLeft:
        return Floats(i << (j & 31));
    case HalationOperationShiftRight:
        return Floats(i >> (j & 31));
    case HalationOperationShiftRightSigned:
        return Floats(Ints(i) >> Ints(j & 31));
    case HalationOperationIntegerLess:
        return Floats(Ints(i) < Ints(j));
    case HalationOperationIntegerEqual:
        return Floats(Ints(i) == Ints(j));
    case HalationOperationAnd:
        return Floats(i & j);
    case HalationOperationOr:
        return Floats(i | j);
    case HalationOperationExclusiveOr:
        return Floats(i ^ j);
    case HalationOperationSelect:
        return select(Ints(i), b, c);
    default:
        return a;
    }
}

/// One result of an affine step, whose weights are followed by its offset.
INLINE Floats weightedSum(const Floats *inputs, const float *weights, int count, int clamping) {
    const bool hasGain = clamping == HalationClampingProducts;
    Floats sum = weights[count];
    for (int term = 0; term < count - hasGain; ++term) {
        sum = fused(inputs[term], weights[term], sum);
    }
    if (hasGain) {
        sum = sum * inputs[count - 1];
    }
    return clamping >= HalationClampingResults ? saturated(sum) : sum;
}

} // namespace
