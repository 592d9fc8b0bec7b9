// Buffers: parameters on their way in, coded pictures on their way out, and images' pixels.

#pragma once

#include "driver.h"

#pragma GCC visibility push(hidden)

typedef struct {
    VABufferType type;
    uint8_t *bytes;
    size_t size;
    /// The bytes belong to a surface.
    bool isBorrowed;
    /// What mapping a coded buffer gives, in place of its bytes.
    VACodedBufferSegment segment;
} Buffer;

/// Takes ownership of the bytes, unless they are borrowed.
VABufferID addBuffer(VADriverContextP device, Buffer contents);
Buffer *findBuffer(VADriverContextP device, VABufferID id);
VAStatus destroyBuffer(VADriverContextP device, VABufferID id);

/// Copies a structure of `size` bytes out of a buffer, or fails if the buffer is too short.
VAStatus readBuffer(const Buffer *buffer, void *structure, size_t size);

/// Makes `bytes` the one segment of a coded buffer, or fails if they do not fit.
VAStatus fillCodedBuffer(Buffer *buffer, const uint8_t *bytes, size_t size);

void installBuffers(VADriverContextP device);

#pragma GCC visibility pop
