import CHalationVulkan
import HalationCore

extension VkResult {
    /// Turns a failed call's status into an error.
    func check(_ action: String) throws(HalationError) {
        let (code, cause): (HalationError.Code, String)
        switch self {
        case _ where rawValue >= 0: return
        case VK_ERROR_OUT_OF_HOST_MEMORY: (code, cause) = (.outOfMemory, "out of memory")
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: (code, cause) = (.outOfMemory, "out of device memory")
        case VK_ERROR_DEVICE_LOST: (code, cause) = (.deviceFailed, "the device was lost")
        case VK_ERROR_INCOMPATIBLE_DRIVER, VK_ERROR_INITIALIZATION_FAILED:
            (code, cause) = (.deviceUnavailable, "no working Vulkan driver is installed")
        case VK_ERROR_LAYER_NOT_PRESENT:
            (code, cause) = (.deviceUnavailable, "the validation layers are not installed")
        default: (code, cause) = (.deviceFailed, "Vulkan error \(rawValue)")
        }
        throw HalationError(code, "cannot \(action): \(cause)")
    }
}

/// The handle that a `vkCreate` or `vkAllocate` call makes.
func create(
    _ what: String, _ call: (UnsafeMutablePointer<OpaquePointer?>) -> VkResult
) throws(HalationError) -> OpaquePointer {
    var handle: OpaquePointer?
    try call(&handle).check("create \(what)")
    guard let handle else { throw HalationError(.deviceFailed, "cannot create \(what)") }
    return handle
}

/// The items of a call that is made once for their count, and again to fill them in.
func enumerate<Item>(
    _ empty: Item, _ call: (UnsafeMutablePointer<UInt32>, UnsafeMutablePointer<Item>?) -> Void
) -> [Item] {
    var count: UInt32 = 0
    call(&count, nil)
    var items = Array(repeating: empty, count: Int(count))
    call(&count, &items)
    return Array(items.prefix(Int(count)))
}
