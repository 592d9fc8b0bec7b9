#define _GNU_SOURCE

#include "export.h"

#include "faults.h"
#include "surface.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <va/va_drmcommon.h>

/// DRM_FORMAT_MOD_LINEAR, and I915_FORMAT_MOD_Y_TILED, which lavapipe does not list.
static const uint64_t linear = 0, intelTiling = 0x0100000000000002;

/// DRM_FORMAT_R8, GR88, R16 and GR1616.
static uint32_t layerFormat(const Surface *surface, unsigned layer) {
    if (surface->bitDepth == 8) {
        return layer == 0 ? VA_FOURCC('R', '8', ' ', ' ') : VA_FOURCC('G', 'R', '8', '8');
    }
    return layer == 0 ? VA_FOURCC('R', '1', '6', ' ') : VA_FOURCC('G', 'R', '3', '2');
}

static VAStatus exportSurface(VADriverContextP device, VASurfaceID id, uint32_t memoryType,
                              uint32_t flags, void *result) {
    static atomic_int exportCount;
    const Quirks *quirks = quirksOf(device);
    const Surface *surface = findSurface(device, id);
    if (quirks->lacksExport) {
        return VA_STATUS_ERROR_UNIMPLEMENTED;
    }
    if (!surface) {
        return VA_STATUS_ERROR_INVALID_SURFACE;
    }
    if (memoryType != VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2 ||
        !(flags & VA_EXPORT_SURFACE_SEPARATE_LAYERS)) {
        return VA_STATUS_ERROR_UNSUPPORTED_MEMORY_TYPE;
    }
    tally(quirks, "export");
    bool lies = exportCount++ >= quirks->firstLie;
    VADRMPRIMESurfaceDescriptor *description = result;
    *description = (VADRMPRIMESurfaceDescriptor){
        .fourcc = surface->bitDepth == 8 ? VA_FOURCC_NV12 : VA_FOURCC_P010,
        .width = surface->width,
        .height = surface->height,
        .num_objects = 1,
        .num_layers = 2,
    };
    // The size stays 0, as it does on some Radeons.
    description->objects[0].fd = fcntl(surface->file, F_DUPFD_CLOEXEC, 0);
    description->objects[0].drm_format_modifier =
        lies && quirks->misstatesModifier ? intelTiling : linear;
    for (unsigned layer = 0; layer < 2; layer++) {
        description->layers[layer].drm_format = layerFormat(surface, layer);
        description->layers[layer].num_planes = 1;
        description->layers[layer].pitch[0] =
            surface->pitch + (lies && quirks->misstatesPitch ? 64 : 0);
        description->layers[layer].offset[0] =
            layer * (surface->chromaOffset + (lies && quirks->misstatesOffset ? 64 : 0));
    }
    return VA_STATUS_SUCCESS;
}

void installExport(VADriverContextP device) {
    device->vtable->vaExportSurfaceHandle = exportSurface;
}

/// Stands in front of glibc's function, once this library is preloaded. Lavapipe offers DRM format
/// modifiers only if it can open the kernel's maker of DMA-BUFs, which an import never uses.
int open64(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    bool hasMode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = hasMode ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    int (*original)(const char *, int, ...) =
        (int (*)(const char *, int, ...))dlsym(RTLD_NEXT, "open64");
    return original(strcmp(path, "/dev/udmabuf") == 0 ? "/dev/null" : path, flags, mode);
}
