// xxHash is compiled in, so that a program of the renderers alone needs no library for it.
#pragma once
#define XXH_INLINE_ALL
#include <xxhash.h>

static inline XXH128_hash_t halation_hash(const void *bytes, size_t count) {
    return XXH3_128bits(bytes, count);
}
