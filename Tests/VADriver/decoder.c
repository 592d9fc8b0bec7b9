#include "decoder.h"

/// The pattern in 8 bits. Y and Cb tell where a sample is, and Cr which picture it belongs to.
/// The ranges keep every colour inside the RGB cube, so that no conversion clips it.
static unsigned patternSample(Component component, unsigned x, unsigned y, int pictureIndex) {
    switch (component) {
    case componentY:
        return 64 + (x + 2 * y) % 128;
    case componentCb:
        return 112 + (x + y) % 32;
    default:
        return 112 + pictureIndex % 32;
    }
}

static void paintComponent(Surface *target, Component component, int pictureIndex) {
    unsigned width = component == componentY ? target->width : (target->width + 1) / 2;
    unsigned height = component == componentY ? target->height : (target->height + 1) / 2;
    for (unsigned y = 0; y < height; y++) {
        for (unsigned x = 0; x < width; x++) {
            unsigned value = patternSample(component, x, y, pictureIndex);
            writeSample(target, component, x, y, value << (target->bitDepth - 8));
        }
    }
}

VAStatus decodePicture(const Quirks *quirks, Surface *target, int pictureIndex) {
    if (pictureIndex >= quirks->firstFailingDecode) {
        return VA_STATUS_ERROR_DECODING_ERROR;
    }
    paintComponent(target, componentY, pictureIndex);
    paintComponent(target, componentCb, pictureIndex);
    paintComponent(target, componentCr, pictureIndex);
    return VA_STATUS_SUCCESS;
}
