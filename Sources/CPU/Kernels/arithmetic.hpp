// The steps that work on registers alone.
#pragma once
#include "maths.hpp"

namespace {

using Kernel = void (*)(const HalationStep &, const Strip &);

constexpr int simpleOperationCount = HalationOperationAffine;

/// No operands make these trap or be undefined, since lanes that a branch leaves out hold anything.
template <int Operation> INLINE Floats apply(Floats a, Floats b, Floats c) {
    const Words i = Words(a), j = Words(b);
    switch (Operation) {
    case HalationOperationAdd:
        return a + b;
    case HalationOperationMultiply:
        return a * b;
    case HalationOperationMultiplySaturating:
        return saturated(a * b);
    case HalationOperationMultiplyAdd:
        return a * b + c;
    case HalationOperationMix:
        return (b - a) * c + a;
    case HalationOperationDivide:
        return a / b;
    case HalationOperationMinimum:
        return minimum(a, b);
    case HalationOperationMaximum:
        return maximum(a, b);
    case HalationOperationFloor:
        return roundDown(a);
    case HalationOperationRound:
        return nearest(a);
    case HalationOperationSquareRoot:
        return __builtin_elementwise_sqrt(a);
    case HalationOperationExp2:
        return powerOfTwo(a);
    case HalationOperationLog2:
        return logarithm(a);
    case HalationOperationPower:
        return powerOfTwo(logarithm(a) * b);
    case HalationOperationSine:
        return sine(a, 0);
    case HalationOperationCosine:
        return sine(a, 0.5f);
    case HalationOperationArctangent:
        return arctangent(a, b);
    case HalationOperationLess:
        return Floats(a < b);
    case HalationOperationLessOrEqual:
        return Floats(a <= b);
    case HalationOperationEqual:
        return Floats(a == b);
    case HalationOperationToSigned:
        return Floats(convert<int32_t>(clamp(a, -0x1p31f, 0x1.fffffep30f)));
    case HalationOperationToUnsigned:
        return Floats(convert<uint32_t>(clamp(a, 0.0f, 0x1.fffffep31f)));
    case HalationOperationFromSigned:
        return convert<float>(Ints(i));
    case HalationOperationFromUnsigned:
        return convert<float>(i);
    case HalationOperationIntegerAdd:
        return Floats(i + j);
    case HalationOperationIntegerSubtract:
        return Floats(i - j);
    case HalationOperationIntegerMultiply:
        return Floats(i * j);
    case HalationOperationUnsignedDivide:
        // Doubles hold every such quotient closely enough, and unlike integers divide as vectors.
        return Floats(
            convert<uint32_t>(convert<double>(i) / convert<double>(maximum(j, Words(1)))));
    case HalationOperationShiftLeft:
        return Floats(i << (j & 31));
    case HalationOperationShiftRight:
        return Floats(i >> (j & 31));
    case HalationOperationShiftRightSigned:
        return Floats(Ints(i) >> Ints(j & 31));
    case HalationOperationIntegerLess:
        return Floats(Ints(i) < Ints(j));
    case HalationOperationIntegerEqual:
        return Floats(i == j);
    case HalationOperationAnd:
        return Floats(i & j);
    case HalationOperationOr:
        return Floats(i | j);
    case HalationOperationExclusiveOr:
        return Floats(i ^ j);
    case HalationOperationSelect:
        return Ints(i) < 0 ? b : c;
    default:
        return a;
    }
}

template <int Operation, int Uniform> void simple(const HalationStep &step, const Strip &strip) {
    const float *a = strip.at(step.operands[0]), *b = strip.at(step.operands[1]),
                *c = strip.at(step.operands[2]);
    const Floats first = Floats(Words(load<uint32_t>(a))),
                 second = Floats(Words(load<uint32_t>(b))),
                 third = Floats(Words(load<uint32_t>(c)));
    float *result = strip.at(step.results[0]);
    const int length = step.isUniform ? HalationBlockLength : strip.length;
    // Two vectors at a time keep the processor busy through a long chain of dependent maths.
    for (int x = 0; x < length; x += 2 * LANES) {
        const auto at = [&](int x) __attribute__((always_inline)) {
            return apply<Operation>(Uniform & 1 ? first : load(a + x),
                                    Uniform & 2 ? second : load(b + x),
                                    Uniform & 4 ? third : load(c + x));
        };
        const Floats left = at(x), right = at(x + LANES);
        store(result + x, left);
        store(result + x + LANES, right);
    }
}

/// Each result's weights are followed by its offset.
template <int Results, int Operands, int Clamps>
void affine(const HalationStep &step, const Strip &strip) {
    float weights[Results][Operands + 1];
    memcpy(weights, strip.at(step.argument), sizeof weights);
    const float *operands[Operands];
    float *results[Results];
    for (int column = 0; column < Operands; ++column) {
        operands[column] = strip.at(step.operands[column]);
    }
    for (int row = 0; row < Results; ++row) {
        results[row] = strip.at(step.results[row]);
    }
    const int length = step.isUniform ? HalationBlockLength : strip.length;
#pragma unroll 2
    for (int x = 0; x < length; x += LANES) {
        Floats inputs[Operands];
        for (int column = 0; column < Operands; ++column) {
            const Floats input = load(operands[column] + x);
            inputs[column] = Clamps == HalationClampingOperands ? saturated(input) : input;
        }
#pragma unroll
        for (int row = 0; row < Results; ++row) {
            Floats sum = weights[row][Operands];
            for (int column = 0; column < Operands - (Clamps == HalationClampingProducts);
                 ++column) {
                sum = inputs[column] * weights[row][column] + sum;
            }
            sum *= Clamps == HalationClampingProducts ? inputs[Operands - 1] : 1.0f;
            store(results[row] + x, Clamps >= HalationClampingResults ? saturated(sum) : sum);
        }
    }
}

template <class Indices> struct Kernels;

template <int... Index> struct Kernels<std::integer_sequence<int, Index...>> {
    static constexpr Kernel simples[] = {simple<Index / 8, Index % 8>...};
    static constexpr Kernel affines[] = {
        affine<Index / 16 % 3 + 1, Index / 4 % 4 + 1, Index % 4>...};
};

INLINE Kernel simpleKernel(const HalationStep &step) {
    using All = Kernels<std::make_integer_sequence<int, simpleOperationCount * 8>>;
    return All::simples[step.operation * 8 + step.uniformOperands];
}

INLINE Kernel affineKernel(const HalationStep &step) {
    using All = Kernels<std::make_integer_sequence<int, 3 * 4 * 4>>;
    return All::affines[(step.resultCount - 1) * 16 + (step.operandCount - 1) * 4 + step.clamping];
}

uint32_t evaluate(HalationOperation operation, uint32_t first, uint32_t second, uint32_t third) {
    const uint32_t operands[] = {first, second, third};
    float scratch[3 + HalationBlockLength];
    memcpy(scratch, operands, sizeof operands);
    HalationStep step = {};
    step.operation = operation;
    step.uniformOperands = 7;
    step.isUniform = true;
    step.operands[1] = 1;
    step.operands[2] = 2;
    step.results[0] = 3;
    simpleKernel(step)(step, Strip{{}, scratch, 0, 0, 0});
    return load<uint32_t>(scratch + 3);
}

/// Whether any lane of a step's mask is set, or with `isInverted` clear.
INLINE bool anyLane(const HalationStep &step, const Strip &strip) {
    const float *mask = strip.at(step.operands[0]);
    const int32_t flip = step.isInverted ? -1 : 0;
    if (step.uniformOperands & 1) {
        return load<int32_t>(mask) != flip;
    }
    Ints found = 0;
    for (int x = 0; x < strip.length; x += 2 * LANES) {
        found |= (load<Ints>(mask + x) ^ flip) | (load<Ints>(mask + x + LANES) ^ flip);
    }
    return __builtin_reduce_or(found) != 0;
}

} // namespace
