#include "faults.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void spoil(const Quirks *quirks, Surface *picture) {
    if (quirks->crashes) {
        raise(SIGSEGV);
    }
    if (quirks->drawsNothing || quirks->losesChroma) {
        size_t start = quirks->drawsNothing ? 0 : picture->chromaOffset;
        memset(picture->bytes + start, 0, picture->size - start);
    }
}

void tally(const Quirks *quirks, const char *format, ...) {
    FILE *file = quirks->tallyPath[0] ? fopen(quirks->tallyPath, "ae") : NULL;
    if (!file) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fputc('\n', file);
    fclose(file);
}
