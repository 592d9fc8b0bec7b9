// What the device offers, and the configurations that a client picks from it.

#pragma once

#include "driver.h"

#pragma GCC visibility push(hidden)

/// The smallest width and height in pixels, as on Intel's encoders.
enum { smallestSide = 32 };

typedef enum { codecH264, codecHEVC } Codec;

typedef struct {
    VAProfile id;
    /// libva's name without its prefix.
    const char *name;
    Codec codec;
    /// The most bits that a sample may have.
    int bitDepth;
} Profile;

typedef struct {
    const Profile *profile;
    VAEntrypoint entrypoint;
    /// One of the VA_RC_ modes. Only encoders use it.
    uint32_t rateControl;
} Config;

const Config *findConfig(VADriverContextP device, VAConfigID id);

void installConfigs(VADriverContextP device);

#pragma GCC visibility pop
