// Chooses kernels at run time, so that one binary suits every processor of its architecture.
#include "common.hpp"

#include <time.h>

const HalationKernels *halation_kernels(int32_t index) {
    const HalationKernels *usable[3];
    int count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("x86-64-v4")) {
        usable[count++] = &halation_avx512;
    }
    if (__builtin_cpu_supports("x86-64-v3")) {
        usable[count++] = &halation_avx2;
    }
#endif
    usable[count++] = &halation_baseline;
    return index < count ? usable[index] : nullptr;
}

double halation_seconds(void) {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return double(now.tv_sec) + double(now.tv_nsec) / 1e9;
}
