import CHalationVulkan
import HalationCore

/// A GPU or a software device, and what it says of itself.
struct PhysicalDevice {
    let handle: VkPhysicalDevice
    private(set) var properties = VkPhysicalDeviceProperties()
    let families: [VkQueueFamilyProperties]
    /// The property flags of each memory type.
    let memoryTypes: [VkMemoryPropertyFlags]

    init(_ handle: VkPhysicalDevice) {
        self.handle = handle
        vkGetPhysicalDeviceProperties(handle, &properties)
        families = enumerate(VkQueueFamilyProperties()) {
            vkGetPhysicalDeviceQueueFamilyProperties(handle, $0, $1)
        }
        var memory = VkPhysicalDeviceMemoryProperties()
        vkGetPhysicalDeviceMemoryProperties(handle, &memory)
        memoryTypes = withUnsafeBytes(of: memory.memoryTypes) { types in
            types.bindMemory(to: VkMemoryType.self).prefix(Int(memory.memoryTypeCount))
                .map(\.propertyFlags)
        }
    }

    var limits: VkPhysicalDeviceLimits { properties.limits }

    var name: String {
        withUnsafeBytes(of: properties.deviceName) {
            String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self)
        }
    }

    var isSoftware: Bool { properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU }
    var isDiscrete: Bool { properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU }
    /// Whether the device's memory is the host's, so that results need no download.
    var sharesMemory: Bool {
        isSoftware || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
    }

    var computeFamily: Int? {
        families.firstIndex { $0.queueFlags & VK_QUEUE_COMPUTE_BIT.rawValue != 0 }
    }

    /// The family of the copy engines, which move frames over the bus while shaders run.
    var transferFamily: Int? {
        let kinds =
            VK_QUEUE_GRAPHICS_BIT.rawValue | VK_QUEUE_COMPUTE_BIT.rawValue
            | VK_QUEUE_TRANSFER_BIT.rawValue
        return families.firstIndex { $0.queueFlags & kinds == VK_QUEUE_TRANSFER_BIT.rawValue }
    }

    /// Why Halation cannot use the device, if it cannot.
    var fault: String? {
        if properties.apiVersion < Instance.version {
            return "its driver is older than Vulkan 1.2. Update the driver."
        }
        return computeFamily == nil ? "it has no compute queue" : nil
    }

    /// What a driver's compiled pipelines depend on. Some never change their cache's UUID.
    var driverIdentity: String {
        let uuid = withUnsafeBytes(of: properties.pipelineCacheUUID, Array.init)
        return "\(name) \(properties.vendorID) \(properties.deviceID) "
            + "\(properties.driverVersion) \(uuid)"
    }
}
