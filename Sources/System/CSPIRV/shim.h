#pragma once
#include <stdbool.h>

// The header's functions are plain `inline`, for which C emits no code.
#define SPV_ENABLE_UTILITY_CODE
#define inline static inline
#include <spirv/unified1/spirv.h>
#undef inline

#include <spirv/unified1/GLSL.std.450.h>

/// Whether an instruction starts with a type and the id of its result.
static inline bool halation_has_typed_result(SpvOp opcode) {
    bool hasResult, hasType;
    SpvHasResultAndType(opcode, &hasResult, &hasType);
    return hasResult && hasType;
}
