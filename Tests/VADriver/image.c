#include "image.h"

#include "allocation.h"
#include "buffer.h"
#include "faults.h"
#include "surface.h"

#include <stdlib.h>
#include <sys/mman.h>

typedef struct {
    /// Laid out as a surface is. The bytes are those of the buffer.
    Surface pixels;
    VABufferID buffer;
} Image;

typedef enum { surfaceToImage, imageToSurface } Direction;

static const ObjectKind imageKind = {.release = free, .invalid = VA_STATUS_ERROR_INVALID_IMAGE};

static const VAImageFormat nv12 = {
    .fourcc = VA_FOURCC_NV12,
    .byte_order = VA_LSB_FIRST,
    .bits_per_pixel = 12,
};

static const VAImageFormat p010 = {
    .fourcc = VA_FOURCC_P010,
    .byte_order = VA_LSB_FIRST,
    .bits_per_pixel = 24,
};

static VAStatus queryFormats(UNUSED VADriverContextP device, VAImageFormat *list, int *count) {
    list[0] = nv12;
    list[1] = p010;
    *count = 2;
    return VA_STATUS_SUCCESS;
}

static VAImage addImage(VADriverContextP device, Surface pixels, bool isBorrowed) {
    Buffer contents = {
        .type = VAImageBufferType,
        .bytes = pixels.bytes,
        .size = pixels.size,
        .isBorrowed = isBorrowed,
    };
    Image *image = allocateZeroed(sizeof *image);
    *image = (Image){.pixels = pixels, .buffer = addBuffer(device, contents)};
    return (VAImage){
        .image_id = addObject(device, &imageKind, image),
        .format = pixels.bitDepth == 8 ? nv12 : p010,
        .buf = image->buffer,
        .width = pixels.width,
        .height = pixels.height,
        .data_size = pixels.size,
        .num_planes = 2,
        .pitches = {pixels.pitch, pixels.pitch},
        .offsets = {0, pixels.chromaOffset},
    };
}

static VAStatus createImage(VADriverContextP device, VAImageFormat *format, int width, int height,
                            VAImage *description) {
    if (format->fourcc != nv12.fourcc && format->fourcc != p010.fourcc) {
        return VA_STATUS_ERROR_INVALID_IMAGE_FORMAT;
    }
    if (width <= 0 || height <= 0 || width > UINT16_MAX || height > UINT16_MAX) {
        return VA_STATUS_ERROR_RESOLUTION_NOT_SUPPORTED;
    }
    Surface pixels = surfaceLayout(width, height, format->fourcc == nv12.fourcc ? 8 : 10);
    pixels.bytes = allocateZeroed(pixels.size);
    *description = addImage(device, pixels, false);
    return VA_STATUS_SUCCESS;
}

static VAStatus deriveImage(VADriverContextP device, VASurfaceID id, VAImage *description) {
    const Surface *surface = findSurface(device, id);
    if (!surface) {
        return VA_STATUS_ERROR_INVALID_SURFACE;
    }
    const Quirks *quirks = quirksOf(device);
    if (quirks->refusesDerivedImages || surface->isTiled) {
        return VA_STATUS_ERROR_OPERATION_FAILED;
    }
    Surface view = *surface;
    if (quirks->isOldMesa && view.bitDepth == 10) {
        // It says that both planes are mapped, and a write to chroma crashes.
        view.bytes = mmap(NULL, view.size, PROT_NONE, MAP_SHARED, view.file, 0);
        mprotect(view.bytes, view.chromaOffset, PROT_READ | PROT_WRITE);
    }
    *description = addImage(device, view, true);
    return VA_STATUS_SUCCESS;
}

static VAStatus destroyImage(VADriverContextP device, VAImageID id) {
    const Image *image = findObject(device, &imageKind, id);
    if (image) {
        destroyBuffer(device, image->buffer);
    }
    return destroyObject(device, &imageKind, id);
}

static bool covers(const Surface *pixels, unsigned width, unsigned height) {
    return width <= pixels->width && height <= pixels->height;
}

static VAStatus transfer(VADriverContextP device, VASurfaceID surfaceID, VAImageID imageID,
                         unsigned width, unsigned height, Direction direction) {
    Surface *surface = findSurface(device, surfaceID);
    if (!surface) {
        return VA_STATUS_ERROR_INVALID_SURFACE;
    }
    Image *image = findObject(device, &imageKind, imageID);
    if (!image) {
        return VA_STATUS_ERROR_INVALID_IMAGE;
    }
    if (image->pixels.bitDepth != surface->bitDepth) {
        return VA_STATUS_ERROR_INVALID_IMAGE_FORMAT;
    }
    if (!covers(surface, width, height) || !covers(&image->pixels, width, height)) {
        return VA_STATUS_ERROR_INVALID_PARAMETER;
    }
    tally(quirksOf(device), direction == surfaceToImage ? "get" : "put");
    finishSurface(surface);
    if (direction == surfaceToImage) {
        copyPixels(&image->pixels, surface, width, height);
    } else {
        copyPixels(surface, &image->pixels, width, height);
    }
    return VA_STATUS_SUCCESS;
}

// libavutil neither moves nor scales what it transfers, so these two do not either.

static VAStatus getImage(VADriverContextP device, VASurfaceID surface, int x, int y, unsigned width,
                         unsigned height, VAImageID image) {
    if (x != 0 || y != 0) {
        return VA_STATUS_ERROR_UNIMPLEMENTED;
    }
    return transfer(device, surface, image, width, height, surfaceToImage);
}

static VAStatus putImage(VADriverContextP device, VASurfaceID surface, VAImageID image, int imageX,
                         int imageY, unsigned imageWidth, unsigned imageHeight, int x, int y,
                         unsigned width, unsigned height) {
    bool isMoved = imageX != 0 || imageY != 0 || x != 0 || y != 0;
    bool isScaled = imageWidth != width || imageHeight != height;
    if (isMoved || isScaled) {
        return VA_STATUS_ERROR_UNIMPLEMENTED;
    }
    return transfer(device, surface, image, width, height, imageToSurface);
}

void installImages(VADriverContextP device) {
    device->max_image_formats = 2;
    device->vtable->vaQueryImageFormats = queryFormats;
    device->vtable->vaCreateImage = createImage;
    device->vtable->vaDeriveImage = deriveImage;
    device->vtable->vaDestroyImage = destroyImage;
    device->vtable->vaGetImage = getImage;
    device->vtable->vaPutImage = putImage;
}
