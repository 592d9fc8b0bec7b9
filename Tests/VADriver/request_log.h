// The log that shows a test what each encode context was asked for.

#pragma once

#include "config.h"

#pragma GCC visibility push(hidden)

/// The settings that came with a context's first picture.
typedef struct {
    int quantizer;
    VAEncMiscParameterRateControl rate;
} Request;

/// Appends one line, if the node names a log. `request` is null if no picture ever came.
void logRequest(const Quirks *quirks, const Config *config, const Request *request);

#pragma GCC visibility pop
