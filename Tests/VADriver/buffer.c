#include "buffer.h"

#include "allocation.h"
#include "faults.h"

#include <stdlib.h>
#include <string.h>

static void releaseBuffer(void *object) {
    Buffer *buffer = object;
    if (!buffer->isBorrowed) {
        free(buffer->bytes);
    }
    free(buffer);
}

static const ObjectKind bufferKind = {
    .release = releaseBuffer,
    .invalid = VA_STATUS_ERROR_INVALID_BUFFER,
};

VABufferID addBuffer(VADriverContextP device, Buffer contents) {
    Buffer *buffer = allocateZeroed(sizeof *buffer);
    *buffer = contents;
    return addObject(device, &bufferKind, buffer);
}

Buffer *findBuffer(VADriverContextP device, VABufferID id) {
    return findObject(device, &bufferKind, id);
}

VAStatus destroyBuffer(VADriverContextP device, VABufferID id) {
    return destroyObject(device, &bufferKind, id);
}

VAStatus readBuffer(const Buffer *buffer, void *structure, size_t size) {
    if (buffer->size < size) {
        return VA_STATUS_ERROR_INVALID_BUFFER;
    }
    memcpy(structure, buffer->bytes, size);
    return VA_STATUS_SUCCESS;
}

VAStatus fillCodedBuffer(Buffer *buffer, const uint8_t *bytes, size_t size) {
    if (buffer->size < size) {
        return VA_STATUS_ERROR_NOT_ENOUGH_BUFFER;
    }
    memcpy(buffer->bytes, bytes, size);
    buffer->segment = (VACodedBufferSegment){.size = size, .buf = buffer->bytes};
    return VA_STATUS_SUCCESS;
}

static VAStatus createBuffer(VADriverContextP device, UNUSED VAContextID context, VABufferType type,
                             unsigned elementSize, unsigned elementCount, void *data,
                             VABufferID *id) {
    size_t size = (size_t)elementSize * elementCount;
    uint8_t *bytes = allocateZeroed(size);
    if (data) {
        memcpy(bytes, data, size);
    }
    *id = addBuffer(device, (Buffer){.type = type, .bytes = bytes, .size = size});
    return VA_STATUS_SUCCESS;
}

static VAStatus mapBuffer(VADriverContextP device, VABufferID id, void **address) {
    Buffer *buffer = findBuffer(device, id);
    if (!buffer) {
        return VA_STATUS_ERROR_INVALID_BUFFER;
    }
    if (buffer->isBorrowed) {
        tally(quirksOf(device), "map");
    }
    *address = buffer->type == VAEncCodedBufferType ? (void *)&buffer->segment : buffer->bytes;
    return VA_STATUS_SUCCESS;
}

static VAStatus checkBuffer(VADriverContextP device, VABufferID id) {
    return findBuffer(device, id) ? VA_STATUS_SUCCESS : VA_STATUS_ERROR_INVALID_BUFFER;
}

/// Never waits, but its presence puts libavcodec on the asynchronous path that it takes on
/// current hardware, with several pictures in flight.
static VAStatus syncBuffer(VADriverContextP device, VABufferID id, UNUSED uint64_t timeout) {
    return checkBuffer(device, id);
}

void installBuffers(VADriverContextP device) {
    device->vtable->vaCreateBuffer = createBuffer;
    device->vtable->vaDestroyBuffer = destroyBuffer;
    device->vtable->vaMapBuffer = mapBuffer;
    device->vtable->vaUnmapBuffer = checkBuffer;
    device->vtable->vaSyncBuffer = syncBuffer;
}
