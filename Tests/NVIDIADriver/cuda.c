// libcuda.so.1: one GPU, which is the first Vulkan device, and one stream.

#define _GNU_SOURCE

#include "cuda.h"

#include "../VADriver/allocation.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { invalidValue = 1, invalidContext = 201 };

static const CUdeviceptr deviceBit = 1ULL << 62;
/// Tells a mapping of Vulkan's memory from an allocation.
static const CUdeviceptr mappedBit = 1ULL << 61;

static Quirks quirks;
static _Thread_local int contextDepth;
static pthread_mutex_t streamLock = PTHREAD_MUTEX_INITIALIZER;
static CUDA_MEMCPY2D *waiting;
static size_t waitingCount;

__attribute__((constructor)) static void start(void) {
    const char *words = getenv("CUDA_TEST_QUIRKS");
    char *text = strdup(words ? words : "");
    if (!parseQuirks(text, &quirks)) {
        abort();
    }
    free(text);
}

const Quirks *cudaQuirks(void) {
    return &quirks;
}

bool hasContext(void) {
    return contextDepth > 0;
}

CUdeviceptr deviceAddress(const void *bytes) {
    return (uintptr_t)bytes | deviceBit;
}

uint8_t *hostAddress(CUdeviceptr address) {
    if (!(address & deviceBit)) {
        abort();
    }
    return (uint8_t *)(uintptr_t)(address & ~(deviceBit | mappedBit));
}

/// Stands in front of glibc's function, so that NVIDIA's kernel driver seems to be running.
int access(const char *path, int mode) {
    int (*original)(const char *, int) = (int (*)(const char *, int))dlsym(RTLD_NEXT, "access");
    return strcmp(path, "/dev/nvidiactl") == 0 ? 0 : original(path, mode);
}

// The device.

CUresult cuInit(UNUSED unsigned flags) {
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    *version = 12040;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(UNUSED CUresult status, const char **text) {
    *text = "the mock refuses";
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult status, const char **text) {
    return cuGetErrorString(status, text);
}

CUresult cuDeviceGetCount(int *count) {
    *count = 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return ordinal == 0 ? CUDA_SUCCESS : (CUresult)invalidValue;
}

CUresult cuDeviceGetName(char *name, int capacity, UNUSED CUdevice device) {
    snprintf(name, capacity, "Halation mock GPU");
    return CUDA_SUCCESS;
}

/// libav asks only for the alignment of textures.
CUresult cuDeviceGetAttribute(int *value, UNUSED CUdevice_attribute name, UNUSED CUdevice device) {
    *value = 512;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, UNUSED CUdevice device) {
    memset(uuid, 0xEE, sizeof *uuid);
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance;
    if (quirks.isAnotherGPU || vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) {
        return CUDA_SUCCESS;
    }
    uint32_t count = 1;
    VkPhysicalDevice first;
    if (vkEnumeratePhysicalDevices(instance, &count, &first) >= 0 && count == 1) {
        VkPhysicalDeviceIDProperties ids = {.sType =
                                                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
        VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &ids};
        vkGetPhysicalDeviceProperties2(first, &all);
        memcpy(uuid, ids.deviceUUID, sizeof *uuid);
    }
    vkDestroyInstance(instance, NULL);
    return CUDA_SUCCESS;
}

// Contexts.

CUresult cuCtxCreate_v2(CUcontext *context, UNUSED unsigned flags, UNUSED CUdevice device) {
    tally(&quirks, "context");
    *context = (CUcontext)&quirks;
    contextDepth++;
    return CUDA_SUCCESS;
}

CUresult cuCtxDestroy_v2(UNUSED CUcontext context) {
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    contextDepth++;
    return context == (CUcontext)&quirks ? CUDA_SUCCESS : (CUresult)invalidContext;
}

CUresult cuCtxPopCurrent_v2(UNUSED CUcontext *context) {
    return contextDepth-- > 0 ? CUDA_SUCCESS : (CUresult)invalidContext;
}

// Memory.

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
    *address = deviceAddress(allocateZeroed(size));
    return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    drainStream();
    if (!(address & mappedBit)) {
        free(hostAddress(address));
    }
    return CUDA_SUCCESS;
}

/// How lavapipe starts the file behind an opaque descriptor.
typedef struct {
    size_t size;
    size_t offset;
} MemoryHeader;

CUresult cuImportExternalMemory(CUexternalMemory *memory,
                                const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description) {
    int file = description->handle.fd;
    MemoryHeader header;
    if (!hasContext()) {
        return (CUresult)invalidContext;
    }
    if (description->type != CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD ||
        pread(file, &header, sizeof header, 0) != sizeof header ||
        header.offset + description->size > header.size) {
        return (CUresult)invalidValue;
    }
    *memory = mmap(NULL, header.size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return CUDA_SUCCESS;
}

CUresult cuExternalMemoryGetMappedBuffer(CUdeviceptr *address, CUexternalMemory memory,
                                         const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *range) {
    const MemoryHeader *header = (const MemoryHeader *)memory;
    size_t start = header->offset + range->offset + (quirks.misstatesOffset ? 64 : 0);
    *address = deviceAddress((const uint8_t *)memory + start) | mappedBit;
    return hasContext() ? CUDA_SUCCESS : (CUresult)invalidContext;
}

CUresult cuDestroyExternalMemory(CUexternalMemory memory) {
    drainStream();
    munmap(memory, ((const MemoryHeader *)memory)->size);
    return CUDA_SUCCESS;
}

// The stream.

static void copyRows(const CUDA_MEMCPY2D *copy) {
    const uint8_t *source =
        copy->srcMemoryType == CU_MEMORYTYPE_HOST ? copy->srcHost : hostAddress(copy->srcDevice);
    uint8_t *target =
        copy->dstMemoryType == CU_MEMORYTYPE_HOST ? copy->dstHost : hostAddress(copy->dstDevice);
    for (size_t row = 0; row < copy->Height; row++) {
        memcpy(target + row * copy->dstPitch, source + row * copy->srcPitch, copy->WidthInBytes);
    }
}

void drainStream(void) {
    pthread_mutex_lock(&streamLock);
    for (size_t index = 0; index < waitingCount; index++) {
        copyRows(&waiting[index]);
    }
    waitingCount = 0;
    pthread_mutex_unlock(&streamLock);
}

/// A copy within the device waits in the stream. One from or to pageable memory is done at once.
CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, UNUSED CUstream stream) {
    if (!hasContext()) {
        return (CUresult)invalidContext;
    }
    if (copy->srcMemoryType == CU_MEMORYTYPE_HOST || copy->dstMemoryType == CU_MEMORYTYPE_HOST) {
        tally(&quirks, "plane %s", copy->srcMemoryType == CU_MEMORYTYPE_HOST ? "up" : "down");
        drainStream();
        copyRows(copy);
        return CUDA_SUCCESS;
    }
    tally(&quirks, "plane across");
    pthread_mutex_lock(&streamLock);
    waiting = reallocate(waiting, (waitingCount + 1) * sizeof *waiting);
    waiting[waitingCount++] = *copy;
    pthread_mutex_unlock(&streamLock);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(UNUSED CUstream stream) {
    if (!quirks.finishesLate) {
        drainStream();
    }
    return hasContext() ? CUDA_SUCCESS : (CUresult)invalidContext;
}
