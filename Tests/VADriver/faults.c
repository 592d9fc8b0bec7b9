#include "faults.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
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
    if (!quirks->tallyPath[0]) {
        return;
    }
    // A test would take a tally that was lost for work that was never done.
    FILE *file = fopen(quirks->tallyPath, "ae");
    if (!file) {
        abort();
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fputc('\n', file);
    fclose(file);
}
