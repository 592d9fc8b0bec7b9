#include "common.hpp"

#ifdef __x86_64__
#define LANES 8
#pragma clang attribute push(__attribute__((target("arch=x86-64-v3"))), apply_to = function)
#include "pass.hpp"
#pragma clang attribute pop

const HalationKernels halation_avx2 = {"AVX2", LANES, draw, transpose, count, evaluate};
#endif
