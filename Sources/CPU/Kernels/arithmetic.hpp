// The steps that work on registers alone.
#pragma once
#include "vector.hpp"
// It needs the vectors first.
#include "maths.hpp"

namespace {

using Kernel = void (*)(const HalationStep &, const Strip &);

constexpr int simpleOperationCount = HalationOperationAffine;

template <> INLINE Floats apply<HalationOperationUnsignedDivide>(Floats a, Floats b, Floats) {
    // Doubles hold every such quotient closely enough, and unlike integers divide as vectors.
    const auto divisor = convert<double>(maximum(Words(b), Words(1)));
    return Floats(convert<uint32_t>(convert<double>(Words(a)) / divisor));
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
            store(results[row] + x, weightedSum(inputs, weights[row], Operands, Clamps));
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

void copyRegister(const float *from, float *to, int length) {
    for (int x = 0; x < length; x += LANES) {
        store(to + x, load(from + x));
    }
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
