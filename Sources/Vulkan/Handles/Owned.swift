import CHalationVulkan

/// An object that belongs to a device, and is destroyed with the last reference to this.
final class Owned {
    typealias Destroy = (VkDevice?, OpaquePointer?, UnsafePointer<VkAllocationCallbacks>?) -> Void

    let handle: OpaquePointer
    private let device: Device
    private let destroy: Destroy

    /// Makes the object with a `vkCreate` function, and keeps the matching `vkDestroy`.
    init<Info>(
        _ what: String, on device: Device, _ info: Info,
        _ make: (
            VkDevice?, UnsafePointer<Info>?, UnsafePointer<VkAllocationCallbacks>?,
            UnsafeMutablePointer<OpaquePointer?>?
        ) -> VkResult, _ destroy: @escaping Destroy
    ) throws {
        handle = try withUnsafePointer(to: info) { info in
            try create(what) { make(device.handle, info, nil, $0) }
        }
        self.device = device
        self.destroy = destroy
    }

    deinit {
        destroy(device.handle, handle, nil)
    }
}
