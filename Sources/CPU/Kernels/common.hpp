// What the kernels need that is the same for every instruction set. It is included before an
// instruction set is switched on, so that no shared inline function is compiled with one.
#pragma once
#include "kernels.h"

#include <string.h>
#include <utility>

#define INLINE inline __attribute__((always_inline))

extern const HalationKernels halation_avx512, halation_avx2, halation_baseline;

/// The pixels that the steps are working on: a strip, or the block that starts at `offset` in one.
struct Strip {
    const HalationPass &pass;
    float *scratch;
    int x, y, length, offset = 0;

    INLINE float *at(int32_t place) const {
        return scratch + place;
    }
};

struct HalationCode {
    /// Carries out one of the pass's steps for the code. It returns false at the deadline.
    using Fallback = bool (*)(const Strip *block, int index);

    /// Runs the steps for one block. `inStrip` is the scratch memory plus the block's offset.
    bool (*run)(float *scratch, float *inStrip, float *spill, const Strip *block,
                Fallback fallback);
    int32_t spillCount;
};

// Vectors wider than the registers pass only between functions that are inlined.
#pragma clang diagnostic ignored "-Wpsabi"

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
