#pragma once
#include <va/va.h>
#include <va/va_drmcommon.h>

/// One layer of an exported surface, with the object that holds it.
typedef struct {
    int descriptor;
    uint64_t modifier;
    uint32_t planeCount;
    uint32_t offset;
    uint32_t pitch;
} HalationVALayer;

/// Swift cannot import the arrays of unnamed structures that these two read. Each has four items.
static inline int halation_va_descriptor(const VADRMPRIMESurfaceDescriptor *surface,
                                         uint32_t object) {
    return surface->objects[object % 4].fd;
}

static inline HalationVALayer halation_va_layer(const VADRMPRIMESurfaceDescriptor *surface,
                                                uint32_t layer) {
    const uint32_t object = surface->layers[layer % 4].object_index[0] % 4;
    return (HalationVALayer){
        .descriptor = surface->objects[object].fd,
        .modifier = surface->objects[object].drm_format_modifier,
        .planeCount = surface->layers[layer % 4].num_planes,
        .offset = surface->layers[layer % 4].offset[0],
        .pitch = surface->layers[layer % 4].pitch[0],
    };
}
