// Contexts: one stream each, encoded or decoded a picture at a time.

#pragma once

#include "driver.h"

#pragma GCC visibility push(hidden)

void installContexts(VADriverContextP device);

#pragma GCC visibility pop
