// Holds the kernels of each instruction set that this processor has to plain formulas.
#include "checking.hpp"

#include <cmath>
#include <cstdio>

static int checkCount, failureCount;

void expect(const char *subject, double found, double expected, double tolerance) {
    ++checkCount;
    if (!(std::abs(found - expected) <= tolerance) && ++failureCount <= 20) {
        std::printf("%s gives %.9g, and should give %.9g\n", subject, found, expected);
    }
}

int main() {
    for (int index = 0; const HalationKernels *kernels = halation_kernels(index); ++index) {
        checkCount = 0;
        checkArithmetic(*kernels);
        checkPictures(*kernels);
        std::printf("%s: %d values checked\n", kernels->name, checkCount);
    }
    return failureCount > 0 || checkCount == 0;
}
