// What the kernels need that is the same for every instruction set. It is included before an
// instruction set is switched on, so that no shared inline function is compiled with one.
#pragma once
#include "kernels.h"

#include <string.h>
#include <utility>

extern const HalationKernels halation_avx512, halation_avx2, halation_baseline;

// Vectors wider than the registers pass only between functions that are inlined.
#pragma clang diagnostic ignored "-Wpsabi"

#define INLINE inline __attribute__((always_inline))

/// Takes denormal numbers as zero while it lives. Otherwise a dark pixel can cost a hundred cycles.
struct FlushingToZero {
#ifdef __x86_64__
    const unsigned saved = __builtin_ia32_stmxcsr();

    FlushingToZero() {
        __builtin_ia32_ldmxcsr(saved | 0x8040);
    }
    ~FlushingToZero() {
        __builtin_ia32_ldmxcsr(saved);
    }
#endif
};
