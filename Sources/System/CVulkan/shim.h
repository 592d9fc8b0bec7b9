#pragma once
#include <vulkan/vulkan_core.h>
