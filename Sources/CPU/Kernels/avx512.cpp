#include "common.hpp"

#ifdef __x86_64__
#define LANES 16
#pragma clang attribute push(__attribute__((target("arch=x86-64-v4"))), apply_to = function)
#include "pass.hpp"
#pragma clang attribute pop

const HalationKernels halation_avx512 = {"AVX-512", LANES, draw, transpose, count, evaluate};
#endif
