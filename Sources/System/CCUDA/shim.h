// The few calls of CUDA's driver API that libav does not make for Halation. The driver is loaded at
// run time, so neither it nor its SDK is needed to build or to start.
#pragma once
#include <dlfcn.h>
#include <stdint.h>

/// CUDA_EXTERNAL_MEMORY_HANDLE_DESC, for a file descriptor.
typedef struct {
    int type;
    union {
        int descriptor;
        void *pointers[2];
    } handle;
    uint64_t size;
    unsigned flags;
    unsigned reserved[16];
} HalationCUDAMemory;

/// CUDA_EXTERNAL_MEMORY_BUFFER_DESC.
typedef struct {
    uint64_t offset;
    uint64_t size;
    unsigned flags;
    unsigned reserved[16];
} HalationCUDARange;

/// CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD and CUDA_EXTERNAL_MEMORY_DEDICATED.
static const int HALATION_CUDA_OPAQUE_FD = 1;
static const unsigned HALATION_CUDA_DEDICATED = 1;

/// Each returns a CUresult, which is 0 for success.
typedef struct {
    int (*_Nonnull start)(unsigned flags);
    int (*_Nonnull version)(int *version);
    int (*_Nonnull describe)(int status, const char **text);
    int (*_Nonnull deviceCount)(int *count);
    int (*_Nonnull device)(int *device, int ordinal);
    int (*_Nonnull name)(char *name, int capacity, int device);
    int (*_Nonnull uuid)(uint8_t *sixteenBytes, int device);
    int (*_Nonnull push)(void *context);
    int (*_Nonnull pop)(void **context);
    int (*_Nonnull synchronize)(void *stream);
    int (*_Nonnull importMemory)(void **memory, const HalationCUDAMemory *description);
    int (*_Nonnull mapMemory)(uint64_t *address, void *memory, const HalationCUDARange *range);
    int (*_Nonnull unmapMemory)(uint64_t address);
    int (*_Nonnull destroyMemory)(void *memory);
} HalationCUDA;

/// Fills the table in, and returns NULL, or else the name of the library or call that is missing.
static inline const char *halation_load_cuda(HalationCUDA *table) {
    const char *names[] = {
        "cuInit",
        "cuDriverGetVersion",
        "cuGetErrorString",
        "cuDeviceGetCount",
        "cuDeviceGet",
        "cuDeviceGetName",
        "cuDeviceGetUuid",
        "cuCtxPushCurrent_v2",
        "cuCtxPopCurrent_v2",
        "cuStreamSynchronize",
        "cuImportExternalMemory",
        "cuExternalMemoryGetMappedBuffer",
        "cuMemFree_v2",
        "cuDestroyExternalMemory",
    };
    _Static_assert(sizeof names == sizeof *table, "Each call needs a name, in the same order");
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library) {
        return "libcuda.so.1";
    }
    void **calls = (void **)table;
    for (unsigned index = 0; index < sizeof names / sizeof *names; index++) {
        if (!(calls[index] = dlsym(library, names[index]))) {
            return names[index];
        }
    }
    return 0;
}
