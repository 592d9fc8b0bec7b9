#include "context.h"

#include "allocation.h"
#include "decoder.h"
#include "encoder.h"
#include "faults.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    /// Null in a decode context.
    Encoder *encoder;
    Decoder decoder;
    /// The first slice of the picture that is being decoded. It stays the client's.
    const Buffer *slice;
    /// The surface of the picture in progress: an encoder's input, or a decoder's output.
    VASurfaceID target;
    /// How many pictures have been encoded, failed ones included.
    int pictureCount;
} Context;

static void releaseContext(void *object) {
    Context *context = object;
    if (context->encoder) {
        destroyEncoder(context->encoder);
    }
    free(context);
}

static const ObjectKind contextKind = {
    .release = releaseContext,
    .invalid = VA_STATUS_ERROR_INVALID_CONTEXT,
};

static bool isSupportedSide(const Quirks *quirks, int side) {
    return side >= smallestSide && side <= quirks->largestSide;
}

static VAStatus createContext(VADriverContextP device, VAConfigID configID, int width, int height,
                              UNUSED int flags, UNUSED VASurfaceID *targets, UNUSED int targetCount,
                              VAContextID *id) {
    const Config *config = findConfig(device, configID);
    if (!config) {
        return VA_STATUS_ERROR_INVALID_CONFIG;
    }
    const Quirks *quirks = quirksOf(device);
    if (!isSupportedSide(quirks, width) || !isSupportedSide(quirks, height)) {
        return VA_STATUS_ERROR_RESOLUTION_NOT_SUPPORTED;
    }
    Context *context = allocateZeroed(sizeof *context);
    if (config->entrypoint != VAEntrypointVLD) {
        context->encoder = createEncoder(device, config);
    }
    *id = addObject(device, &contextKind, context);
    return VA_STATUS_SUCCESS;
}

static VAStatus destroyContext(VADriverContextP device, VAContextID id) {
    return destroyObject(device, &contextKind, id);
}

static VAStatus beginPicture(VADriverContextP device, VAContextID id, VASurfaceID target) {
    Context *context = findObject(device, &contextKind, id);
    if (!context) {
        return VA_STATUS_ERROR_INVALID_CONTEXT;
    }
    if (!findSurface(device, target)) {
        return VA_STATUS_ERROR_INVALID_SURFACE;
    }
    context->target = target;
    context->slice = NULL;
    if (context->encoder) {
        beginEncoding(context->encoder);
    }
    return VA_STATUS_SUCCESS;
}

static VAStatus renderPicture(VADriverContextP device, VAContextID id, VABufferID *buffers,
                              int count) {
    Context *context = findObject(device, &contextKind, id);
    if (!context) {
        return VA_STATUS_ERROR_INVALID_CONTEXT;
    }
    VAStatus status = VA_STATUS_SUCCESS;
    for (int index = 0; index < count && status == VA_STATUS_SUCCESS; index++) {
        const Buffer *buffer = findBuffer(device, buffers[index]);
        if (!buffer) {
            status = VA_STATUS_ERROR_INVALID_BUFFER;
        } else if (context->encoder) {
            status = acceptEncodeBuffer(context->encoder, buffer);
        } else if (buffer->type == VASliceDataBufferType && !context->slice) {
            context->slice = buffer;
        }
    }
    return status;
}

/// The picture reaches the surface only once that is waited for.
static VAStatus decode(Context *context, const Quirks *quirks, Surface *target) {
    finishSurface(target);
    Surface picture = *target;
    picture.bytes = target->unfinished = allocateZeroed(target->size);
    target->isDecoded = true;
    const Buffer *slice = context->slice;
    return slice && decodePicture(&context->decoder, quirks, slice->bytes, slice->size, &picture)
               ? VA_STATUS_SUCCESS
               : VA_STATUS_ERROR_DECODING_ERROR;
}

static VAStatus encode(Context *context, const Quirks *quirks, Surface *source) {
    finishSurface(source);
    Surface picture = *source;
    picture.bytes = allocateZeroed(source->size);
    if (!source->isDecoded || !quirks->misreadsDecoded) {
        memcpy(picture.bytes, source->bytes, source->size);
    }
    spoil(quirks, &picture);
    VAStatus status = encodePicture(context->encoder, &picture, context->pictureCount++);
    free(picture.bytes);
    return status;
}

static VAStatus endPicture(VADriverContextP device, VAContextID id) {
    Context *context = findObject(device, &contextKind, id);
    if (!context) {
        return VA_STATUS_ERROR_INVALID_CONTEXT;
    }
    Surface *target = findSurface(device, context->target);
    if (!target) {
        return VA_STATUS_ERROR_INVALID_SURFACE;
    }
    context->target = VA_INVALID_SURFACE;
    return (context->encoder ? encode : decode)(context, quirksOf(device), target);
}

void installContexts(VADriverContextP device) {
    device->vtable->vaCreateContext = createContext;
    device->vtable->vaDestroyContext = destroyContext;
    device->vtable->vaBeginPicture = beginPicture;
    device->vtable->vaRenderPicture = renderPicture;
    device->vtable->vaEndPicture = endPicture;
}
