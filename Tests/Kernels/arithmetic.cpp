// The simple operations, against libm and C++.
#include "checking.hpp"

#include <bit>
#include <cmath>

namespace {

using std::bit_cast;

struct Formula {
    const char *name;
    HalationOperation operation;
    /// The range of both operands.
    float low, high;
    double (*value)(double, double);
    /// A share of the result, or of 1 where that is smaller.
    double tolerance;
};

const Formula formulas[] = {
    {"a quotient", HalationOperationDivide, 0.1f, 9, [](auto a, auto b) { return a / b; }, 1e-7},
    {"floor", HalationOperationFloor, -9, 9, [](auto a, auto) { return floor(a); }, 0},
    {"round", HalationOperationRound, -9, 9, [](auto a, auto) { return rint(a); }, 0},
    {"sqrt", HalationOperationSquareRoot, 0, 99, [](auto a, auto) { return sqrt(a); }, 1e-7},
    {"exp2", HalationOperationExp2, -20, 20, [](auto a, auto) { return exp2(a); }, 1e-6},
    {"log2", HalationOperationLog2, 1e-3f, 99, [](auto a, auto) { return log2(a); }, 1e-6},
    {"pow", HalationOperationPower, 0.01f, 4, [](auto a, auto b) { return pow(a, b); }, 1e-5},
    {"sin", HalationOperationSine, -999, 999, [](auto a, auto) { return sin(a); }, 1e-6},
    {"cos", HalationOperationCosine, -999, 999, [](auto a, auto) { return cos(a); }, 1e-6},
    {"atan", HalationOperationArctangent, -9, 9, [](auto a, auto b) { return atan2(a, b); }, 1e-6},
};

} // namespace

void checkArithmetic(const HalationKernels &kernels) {
    const auto bits = [&](HalationOperation operation, auto a, auto b) {
        return kernels.evaluate(operation, bit_cast<uint32_t>(a), bit_cast<uint32_t>(b), 0);
    };
    const auto number = [&](HalationOperation operation, float a, float b) {
        return bit_cast<float>(bits(operation, a, b));
    };
    for (int round = 0; round < 1000; ++round) {
        for (const Formula &formula : formulas) {
            const float a = randomNumber(formula.low, formula.high);
            const float b = randomNumber(formula.low, formula.high);
            const double expected = formula.value(a, b);
            expect(formula.name, number(formula.operation, a, b), expected,
                   formula.tolerance * std::max(std::abs(expected), 1.0));
        }
        const uint32_t i = generator(), j = generator() >> round % 31 | 1;
        expect("a product", bits(HalationOperationIntegerMultiply, i, j), i * j);
        expect("a whole quotient", bits(HalationOperationUnsignedDivide, i, j), i / j);
        expect("a shift left", bits(HalationOperationShiftLeft, i, j), i << j % 32);
        expect("a shift right", int32_t(bits(HalationOperationShiftRightSigned, i, j)),
               int32_t(i) >> j % 32);
        expect("float(uint)", bit_cast<float>(bits(HalationOperationFromUnsigned, i, 0)), float(i));
    }
    // Processors differ most in these.
    expect("min of no number", number(HalationOperationLeastNumber, 2, NAN), 2);
    expect("max of no number", number(HalationOperationGreatestNumber, NAN, 2), 2);
    expect("a plain minimum", number(HalationOperationMinimum, NAN, 2), 2);
    expect("a half's rounding", number(HalationOperationRound, 2.5f, 0), 2);
    expect("int of no number", bits(HalationOperationToSigned, NAN, 0), 0);
    expect("uint below zero", bits(HalationOperationToUnsigned, -5.0f, 0), 0);
    expect("int far below", int32_t(bits(HalationOperationToSigned, -1e20f, 0)), INT32_MIN);
}
