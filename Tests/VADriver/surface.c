#define _GNU_SOURCE

#include "surface.h"

#include "allocation.h"
#include "faults.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/// P010 keeps its ten bits at the top of a little-endian 16-bit word.
enum { p010Shift = 6 };

static void releaseSurface(void *object) {
    Surface *surface = object;
    munmap(surface->bytes, surface->size);
    close(surface->file);
    free(surface->unfinished);
    free(surface);
}

static const ObjectKind surfaceKind = {
    .release = releaseSurface,
    .invalid = VA_STATUS_ERROR_INVALID_SURFACE,
};

static size_t roundUp(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static size_t bytesPerSample(int bitDepth) {
    return bitDepth == 8 ? 1 : 2;
}

Surface surfaceLayout(unsigned width, unsigned height, int bitDepth) {
    size_t pitch = roundUp(width * bytesPerSample(bitDepth), 128);
    size_t lumaSize = pitch * roundUp(height, 32);
    return (Surface){
        .width = width,
        .height = height,
        .bitDepth = bitDepth,
        .pitch = pitch,
        .chromaOffset = lumaSize,
        .size = lumaSize + lumaSize / 2,
    };
}

Surface *findSurface(VADriverContextP device, VASurfaceID id) {
    return findObject(device, &surfaceKind, id);
}

static uint8_t *sampleAddress(const Surface *surface, Component component, unsigned x, unsigned y) {
    size_t plane = component == componentY ? 0 : surface->chromaOffset;
    size_t column = component == componentY ? x : 2 * x + (component == componentCr);
    size_t row = surface->isTiled ? y ^ 1 : y;
    return surface->bytes + plane + row * surface->pitch +
           column * bytesPerSample(surface->bitDepth);
}

unsigned readSample(const Surface *surface, Component component, unsigned x, unsigned y) {
    const uint8_t *sample = sampleAddress(surface, component, x, y);
    return surface->bitDepth == 8 ? sample[0] : (sample[1] << 8 | sample[0]) >> p010Shift;
}

void writeSample(Surface *surface, Component component, unsigned x, unsigned y, unsigned value) {
    uint8_t *sample = sampleAddress(surface, component, x, y);
    if (surface->bitDepth == 8) {
        sample[0] = value;
    } else {
        unsigned word = value << p010Shift;
        sample[0] = word & 0xff;
        sample[1] = word >> 8;
    }
}

void copyPixels(Surface *destination, const Surface *source, unsigned width, unsigned height) {
    // An odd width still ends in a whole pair of chroma samples.
    size_t rowSize = roundUp(width, 2) * bytesPerSample(source->bitDepth);
    // memmove, because an image that was derived from a surface shares its memory.
    for (unsigned y = 0; y < height; y++) {
        memmove(sampleAddress(destination, componentY, 0, y),
                sampleAddress(source, componentY, 0, y), rowSize);
    }
    for (unsigned y = 0; y < (height + 1) / 2; y++) {
        memmove(sampleAddress(destination, componentCb, 0, y),
                sampleAddress(source, componentCb, 0, y), rowSize);
    }
}

static VAStatus createSurfaces(VADriverContextP device, unsigned format, unsigned width,
                               unsigned height, VASurfaceID *ids, unsigned count,
                               UNUSED VASurfaceAttrib *attributes, UNUSED unsigned attributeCount) {
    if (format != VA_RT_FORMAT_YUV420 && format != VA_RT_FORMAT_YUV420_10) {
        return VA_STATUS_ERROR_UNSUPPORTED_RT_FORMAT;
    }
    // A VAImage holds its sides in 16 bits. The codecs' own limits apply to contexts.
    if (width == 0 || height == 0 || width > UINT16_MAX || height > UINT16_MAX) {
        return VA_STATUS_ERROR_RESOLUTION_NOT_SUPPORTED;
    }
    for (unsigned index = 0; index < count; index++) {
        Surface *surface = allocateZeroed(sizeof *surface);
        *surface = surfaceLayout(width, height, format == VA_RT_FORMAT_YUV420 ? 8 : 10);
        surface->isTiled = quirksOf(device)->hidesTiling;
        surface->file = memfd_create("surface", MFD_CLOEXEC);
        // The spare room keeps a wrong pitch or offset inside it, so that only pixels tell.
        if (ftruncate(surface->file, 2 * surface->size) != 0) {
            abort();
        }
        surface->bytes =
            mmap(NULL, surface->size, PROT_READ | PROT_WRITE, MAP_SHARED, surface->file, 0);
        tally(quirksOf(device), "surface");
        ids[index] = addObject(device, &surfaceKind, surface);
    }
    return VA_STATUS_SUCCESS;
}

static VAStatus destroySurfaces(VADriverContextP device, VASurfaceID *ids, int count) {
    VAStatus status = VA_STATUS_SUCCESS;
    for (int index = 0; index < count && status == VA_STATUS_SUCCESS; index++) {
        status = destroyObject(device, &surfaceKind, ids[index]);
    }
    return status;
}

void finishSurface(Surface *surface) {
    // A renderer and an encoder may both wait for one surface.
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (surface->unfinished) {
        memcpy(surface->bytes, surface->unfinished, surface->size);
        free(surface->unfinished);
        surface->unfinished = NULL;
    }
    pthread_mutex_unlock(&lock);
}

static VAStatus syncSurface(VADriverContextP device, VASurfaceID id) {
    Surface *surface = findSurface(device, id);
    if (surface && !quirksOf(device)->finishesLate) {
        finishSurface(surface);
    }
    return surface ? VA_STATUS_SUCCESS : VA_STATUS_ERROR_INVALID_SURFACE;
}

void installSurfaces(VADriverContextP device) {
    device->vtable->vaCreateSurfaces2 = createSurfaces;
    device->vtable->vaDestroySurfaces = destroySurfaces;
    device->vtable->vaSyncSurface = syncSurface;
}
