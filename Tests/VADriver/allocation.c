#include "allocation.h"

#include <stdio.h>
#include <stdlib.h>

static void *require(void *memory) {
    if (!memory) {
        fprintf(stderr, "pcm driver: out of memory\n");
        abort();
    }
    return memory;
}

void *allocateZeroed(size_t size) {
    return require(calloc(1, size));
}

void *reallocate(void *memory, size_t size) {
    return require(realloc(memory, size));
}
