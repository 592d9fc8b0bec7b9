#pragma once
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
