// libvips, which is loaded with the first photograph: its libraries would double the start-up time.
#pragma once
#include <dlfcn.h>
#include <stddef.h>

// The part of libvips 8's and GLib's interface that Halation uses. Objects are opaque.
#define HALATION_VIPS_FUNCTIONS(F)                                                                 \
    F(int, vips_init, const char *)                                                                \
    F(void, vips_cache_set_max, int)                                                               \
    F(char *, vips_error_buffer_copy, void)                                                        \
    F(void *, vips_source_new_from_descriptor, int)                                                \
    F(void *, vips_operation_new, const char *)                                                    \
    F(int, vips_object_set_argument_from_string, void *, const char *, const char *)               \
    F(int, vips_cache_operation_buildp, void **)                                                   \
    F(void, vips_object_unref_outputs, void *)                                                     \
    F(size_t, vips_image_get_typeof, void *, const char *)                                         \
    F(int, vips_image_get_int, void *, const char *, int *)                                        \
    F(int, vips_image_get_array_int, void *, const char *, int **, int *)                          \
    F(int, vips_image_get_format, void *)                                                          \
    F(int, vips_image_get_interpretation, void *)                                                  \
    F(int, vips_image_hasalpha, void *)                                                            \
    F(void *, vips_image_write_to_memory, void *, size_t *)                                        \
    F(void, g_object_set, void *, const char *, ...)                                               \
    F(void, g_object_get, void *, const char *, ...)                                               \
    F(void, g_object_unref, void *)                                                                \
    F(void, g_free, void *)                                                                        \
    F(void *, g_log_set_default_handler, void (*)(const char *, int, const char *, void *), void *)

typedef struct {
#define HALATION_DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
    HALATION_VIPS_FUNCTIONS(HALATION_DECLARE)
#undef HALATION_DECLARE
} HalationVips;

/// Finds the functions, and returns NULL or else why it could not.
static inline const char *halation_load_vips(HalationVips *vips) {
    void *library = dlopen("libvips.so.42", RTLD_LAZY);
    if (!library) {
        return dlerror();
    }
#define HALATION_FIND(result, name, ...)                                                           \
    if (!(*(void **)&vips->name = dlsym(library, #name))) {                                        \
        return dlerror();                                                                          \
    }
    HALATION_VIPS_FUNCTIONS(HALATION_FIND)
#undef HALATION_FIND
    return NULL;
}

/// Gives an operation an image or a source.
static inline void halation_vips_set(HalationVips vips, void *operation, const char *name,
                                     void *object) {
    vips.g_object_set(operation, name, object, NULL);
}

/// A new reference to the image that an operation has made.
static inline void *halation_vips_result(HalationVips vips, void *operation) {
    void *image = NULL;
    vips.g_object_get(operation, "out", &image, NULL);
    return image;
}
