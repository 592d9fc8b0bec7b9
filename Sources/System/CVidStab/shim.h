#pragma once
#include <vid.stab/libvidstab.h>

static inline int halation_log_nothing(int type, const char *tag, const char *format, ...) {
    (void)type, (void)tag, (void)format;
    return 0;
}

/// The library would otherwise print its settings.
static inline void halation_silence_vidstab(void) {
    vs_log = halation_log_nothing;
}
