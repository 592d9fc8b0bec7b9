#include "driver.h"

#include "allocation.h"
#include "buffer.h"
#include "config.h"
#include "context.h"
#include "export.h"
#include "image.h"
#include "surface.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <va/va_drmcommon.h>

typedef struct {
    /// Null once the object is destroyed.
    const ObjectKind *kind;
    void *object;
} Slot;

typedef struct {
    Quirks quirks;
    /// Guards the slots, as a client uploads on one thread while it encodes on another. Using one
    /// object from two threads at once is the client's mistake, here as on real drivers.
    pthread_mutex_t lock;
    /// Indexed by ID. No ID is given out twice, so that use after destruction is always an error.
    Slot *slots;
    size_t slotCount;
    size_t slotCapacity;
} Driver;

const Quirks *quirksOf(VADriverContextP device) {
    const Driver *driver = device->pDriverData;
    return &driver->quirks;
}

VAGenericID addObject(VADriverContextP device, const ObjectKind *kind, void *object) {
    Driver *driver = device->pDriverData;
    pthread_mutex_lock(&driver->lock);
    if (driver->slotCount == driver->slotCapacity) {
        driver->slotCapacity *= 2;
        driver->slots = reallocate(driver->slots, driver->slotCapacity * sizeof(Slot));
    }
    VAGenericID id = driver->slotCount++;
    driver->slots[id] = (Slot){.kind = kind, .object = object};
    pthread_mutex_unlock(&driver->lock);
    return id;
}

void *findObject(VADriverContextP device, const ObjectKind *kind, VAGenericID id) {
    Driver *driver = device->pDriverData;
    pthread_mutex_lock(&driver->lock);
    bool exists = id < driver->slotCount && driver->slots[id].kind == kind;
    void *object = exists ? driver->slots[id].object : NULL;
    pthread_mutex_unlock(&driver->lock);
    return object;
}

VAStatus destroyObject(VADriverContextP device, const ObjectKind *kind, VAGenericID id) {
    void *object = findObject(device, kind, id);
    if (!object) {
        return kind->invalid;
    }
    Driver *driver = device->pDriverData;
    pthread_mutex_lock(&driver->lock);
    driver->slots[id] = (Slot){0};
    pthread_mutex_unlock(&driver->lock);
    kind->release(object);
    return VA_STATUS_SUCCESS;
}

static VAStatus terminate(VADriverContextP device) {
    Driver *driver = device->pDriverData;
    for (size_t id = 0; id < driver->slotCount; id++) {
        Slot slot = driver->slots[id];
        if (slot.kind) {
            slot.kind->release(slot.object);
        }
    }
    pthread_mutex_destroy(&driver->lock);
    free(driver->slots);
    free(driver);
    device->pDriverData = NULL;
    return VA_STATUS_SUCCESS;
}

static VAStatus unimplemented(void) {
    return VA_STATUS_ERROR_UNIMPLEMENTED;
}

/// libva rejects a driver that leaves any of these null, though libavcodec calls none of them.
/// One function serves every signature, since it reads no argument.
static void installPlaceholders(VADriverContextP device) {
    struct VADriverVTable *table = device->vtable;
    void *placeholder = (void *)unimplemented;
    table->vaQueryConfigAttributes = placeholder;
    table->vaCreateSurfaces = placeholder;
    table->vaQuerySurfaceStatus = placeholder;
    table->vaBufferSetNumElements = placeholder;
    table->vaSetImagePalette = placeholder;
    table->vaQuerySubpictureFormats = placeholder;
    table->vaCreateSubpicture = placeholder;
    table->vaDestroySubpicture = placeholder;
    table->vaSetSubpictureImage = placeholder;
    table->vaSetSubpictureChromakey = placeholder;
    table->vaSetSubpictureGlobalAlpha = placeholder;
    table->vaAssociateSubpicture = placeholder;
    table->vaDeassociateSubpicture = placeholder;
    table->vaQueryDisplayAttributes = placeholder;
    table->vaGetDisplayAttributes = placeholder;
    table->vaSetDisplayAttributes = placeholder;
    device->max_subpic_formats = 1;
    device->max_display_attributes = 1;
}

/// The entry point. libva tries each minor version from its own down to 0, so every libva 2
/// finds this name.
VAStatus __vaDriverInit_1_0(VADriverContextP device) {
    const struct drm_state *node = device->drm_state;
    Quirks quirks;
    if (!node || !readQuirks(node->fd, &quirks)) {
        return VA_STATUS_ERROR_INVALID_DISPLAY;
    }
    if (quirks.crashesAtStart) {
        raise(SIGSEGV);
    }

    Driver *driver = allocateZeroed(sizeof *driver);
    driver->quirks = quirks;
    pthread_mutex_init(&driver->lock, NULL);
    driver->slotCapacity = 64;
    driver->slots = allocateZeroed(driver->slotCapacity * sizeof(Slot));
    // ID 0 stays empty, so that a field which nobody set names nothing.
    driver->slotCount = 1;

    device->pDriverData = driver;
    device->str_vendor = quirks.isOldMesa
                             ? "Mesa Gallium driver 22.3.6 for the Halation PCM test driver"
                             : "Halation PCM test driver";
    device->vtable->vaTerminate = terminate;
    installConfigs(device);
    installSurfaces(device);
    installExport(device);
    installBuffers(device);
    installImages(device);
    installContexts(device);
    installPlaceholders(device);
    return VA_STATUS_SUCCESS;
}
