// What every processor of the architecture has: SSE2 on x86-64, and NEON on AArch64.
#include "common.hpp"

#define LANES 4
#include "pass.hpp"

const HalationKernels halation_baseline = {"baseline", LANES, draw, transpose, count, evaluate};
