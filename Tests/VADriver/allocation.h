// Memory that cannot fail. Running out ends the process, so that no test mistakes it for a
// refusal that it asked for.

#pragma once

#include <stddef.h>

#pragma GCC visibility push(hidden)

void *allocateZeroed(size_t size);

/// Like `realloc`: the added bytes are not cleared.
void *reallocate(void *memory, size_t size);

#pragma GCC visibility pop
