// What a broken driver does to pictures, and the count of all that it is asked to do with them.

#pragma once

#include "surface.h"

#pragma GCC visibility push(hidden)

/// Loses a picture's chroma or all of it, or crashes, if the quirks say so.
void spoil(const Quirks *quirks, Surface *picture);

/// Appends a line to the file of `tally=`, if there is one.
__attribute__((format(printf, 2, 3))) void tally(const Quirks *quirks, const char *format, ...);

#pragma GCC visibility pop
