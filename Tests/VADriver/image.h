// Images: a client's way to a surface's pixels, either mapped in place or by copy.

#pragma once

#include "driver.h"

#pragma GCC visibility push(hidden)

void installImages(VADriverContextP device);

#pragma GCC visibility pop
