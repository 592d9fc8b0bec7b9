// The state of one opened device: its quirks, and the objects that VA-API names by ID.
//
// Every header here hides its names. The library is preloaded, so an exported `createBuffer`
// would take the place of any function of that name in the process under test.

#pragma once

#include "quirks.h"

#include <va/va_backend.h>

#pragma GCC visibility push(hidden)

/// Marks a parameter that is only there because libva's signature has it.
#define UNUSED __attribute__((unused))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// A sort of object. Its address is its identity.
typedef struct {
    /// Frees one such object, without touching any other.
    void (*release)(void *object);
    /// The status for an ID that names no such object.
    VAStatus invalid;
} ObjectKind;

const Quirks *quirksOf(VADriverContextP device);

/// Takes ownership of `object`.
VAGenericID addObject(VADriverContextP device, const ObjectKind *kind, void *object);

/// The object, or null if the ID is stale or names one of another kind.
void *findObject(VADriverContextP device, const ObjectKind *kind, VAGenericID id);

VAStatus destroyObject(VADriverContextP device, const ObjectKind *kind, VAGenericID id);

#pragma GCC visibility pop
