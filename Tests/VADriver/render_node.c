// Lets an ordinary file pass for a DRM render node, once this library is preloaded.

#define _GNU_SOURCE

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/// DRM_NODE_RENDER, spelled out so that the build needs no libdrm headers.
enum { renderNodeType = 2 };

static bool isFakeNode(int descriptor) {
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    char path[PATH_MAX] = {0};
    if (readlink(link, path, sizeof path - 1) < 0) {
        return false;
    }
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".fakeva") == 0;
}

/// Stands in front of libdrm's function, which is the only check that `vaGetDisplayDRM` makes.
int drmGetNodeTypeFromFd(int descriptor) {
    if (isFakeNode(descriptor)) {
        return renderNodeType;
    }
    int (*original)(int) = (int (*)(int))dlsym(RTLD_NEXT, "drmGetNodeTypeFromFd");
    return original ? original(descriptor) : -1;
}
