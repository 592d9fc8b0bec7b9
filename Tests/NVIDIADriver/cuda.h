// What the mock's three libraries share: its quirks, its context and its memory.

#pragma once

#include "../VADriver/faults.h"

#include <ffnvcodec/dynlink_cuda.h>

#pragma GCC visibility push(hidden)

/// The words of `CUDA_TEST_QUIRKS`.
const Quirks *cudaQuirks(void);

/// Whether the calling thread has pushed a context, as nearly every call needs.
bool hasContext(void);

/// An address on the device is one on the host with a bit set, so that to follow it is to crash.
CUdeviceptr deviceAddress(const void *bytes);
uint8_t *hostAddress(CUdeviceptr address);

/// Does the copies that wait in the stream, as any work that follows them there would.
void drainStream(void);

#pragma GCC visibility pop
