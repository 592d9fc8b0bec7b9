// Surfaces as DMA-BUFs. A file in memory stands in for each, which Mesa's lavapipe takes as one.

#pragma once

#include "driver.h"

#pragma GCC visibility push(hidden)

void installExport(VADriverContextP device);

#pragma GCC visibility pop
