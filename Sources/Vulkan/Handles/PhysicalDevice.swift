import CHalationVulkan
import HalationCore

/// A GPU or a software device, and what it says of itself.
struct PhysicalDevice {
    let handle: VkPhysicalDevice
    /// Its place in the loader's list.
    let index: Int
    private(set) var properties = VkPhysicalDeviceProperties()
    let families: [VkQueueFamilyProperties]
    /// The property flags of each memory type.
    let memoryTypes: [VkMemoryPropertyFlags]
    /// The size of its own memory.
    let localBytes: Int
    private let extensions: Set<String>

    private static let memoryExtension = "VK_KHR_external_memory_fd"
    private static let dmaBufExtensions = [
        memoryExtension, "VK_EXT_external_memory_dma_buf", "VK_EXT_image_drm_format_modifier",
        "VK_EXT_queue_family_foreign",
    ]

    init(_ handle: VkPhysicalDevice, index: Int) {
        (self.handle, self.index) = (handle, index)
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
        localBytes = withUnsafeBytes(of: memory.memoryHeaps) { heaps in
            heaps.bindMemory(to: VkMemoryHeap.self).prefix(Int(memory.memoryHeapCount))
                .filter { $0.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT.rawValue != 0 }
                .map { Int(clamping: $0.size) }.max() ?? 0
        }
        let listed = enumerate(VkExtensionProperties()) {
            _ = vkEnumerateDeviceExtensionProperties(handle, nil, $0, $1)
        }
        extensions = Set(listed.map { fieldText($0.extensionName) })
    }

    var limits: VkPhysicalDeviceLimits { properties.limits }

    var name: String { fieldText(properties.deviceName) }

    var isSoftware: Bool { properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU }
    /// SwiftShader, which has Google's vendor number, takes seconds to compile an unrolled pass.
    var compilesSlowly: Bool { isSoftware && properties.vendorID == 0x1AE0 }
    var isDiscrete: Bool { properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU }
    /// Whether the device's memory is the host's, so that results need no download.
    var sharesMemory: Bool {
        isSoftware || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
    }

    /// One without graphics is best, since the desktop's work does not queue behind it.
    var computeFamily: Int? {
        let able = families.indices.filter {
            families[$0].queueFlags & VK_QUEUE_COMPUTE_BIT.rawValue != 0
        }
        return able.first { families[$0].queueFlags & VK_QUEUE_GRAPHICS_BIT.rawValue == 0 }
            ?? able.first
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

    /// Those of the extensions for sharing memory that it has in full.
    var sharingExtensions: [String] {
        [Self.dmaBufExtensions, [Self.memoryExtension]].first(where: extensions.isSuperset) ?? []
    }

    var identity: GPUIdentity {
        var ids = VkPhysicalDeviceIDProperties()
        ids.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES
        ask(&ids)
        var drm = VkPhysicalDeviceDrmPropertiesEXT()
        drm.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT
        if extensions.contains("VK_EXT_physical_device_drm") { ask(&drm) }
        // This is `makedev`, which is a macro.
        let (major, minor) = (UInt64(drm.renderMajor), UInt64(drm.renderMinor))
        let node: UInt64 = major << 8 | minor & 0xFF | (minor >> 8) << 20
        return GPUIdentity(
            index: index, uuid: withUnsafeBytes(of: ids.deviceUUID, Array.init),
            renderNode: drm.hasRender == VK_TRUE ? node : 0,
            isNVIDIA: properties.vendorID == 0x10DE,
            importsDMABuf: sharingExtensions == Self.dmaBufExtensions,
            exportsMemory: !sharingExtensions.isEmpty)
    }

    /// Fills in one of the structures that extend its properties.
    private func ask(_ structure: inout some BitwiseCopyable) {
        withUnsafeMutableBytes(of: &structure) { bytes in
            var all = VkPhysicalDeviceProperties2()
            (all.sType, all.pNext) = (
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, bytes.baseAddress
            )
            vkGetPhysicalDeviceProperties2(handle, &all)
        }
    }
}

extension PhysicalDevice {
    /// Refuses a need that is past one of its limits, where a driver may do anything.
    func require(_ count: Int, _ what: String, within limit: UInt32) throws {
        guard count > limit else { return }
        throw HalationError(
            .limitExceeded, "\(name) allows \(limit) \(what), and this needs \(count)")
    }
}
