extension CompositionEngine {
    /// The machine's Vulkan devices.
    public func vulkanDevices() async throws -> [VulkanDeviceInfo] {
        try await onDedicatedThread("devices") { _ in try VulkanDevices.list() }
    }

    /// The machine's hardware for encoding and decoding, and why any of it cannot be used.
    public func videoHardware() async throws -> VideoHardware {
        try await onDedicatedThread("devices") { [resources] _ in
            VideoHardware(resources.devices)
        }
    }

    /// Tries every device and hardware path against software.
    package func checkDevices() async throws -> DeviceReport {
        try await onDedicatedThread("devices") { [resources] group in
            try DeviceReport(trying: resources, in: group)
        }
    }
}
