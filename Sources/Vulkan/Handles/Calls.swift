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

/// Holds what one Vulkan structure points to, for as long as a call needs it.
final class CallMemory {
    private var blocks: [UnsafeMutableRawPointer] = []

    deinit {
        for block in blocks {
            block.deallocate()
        }
    }

    /// Runs `body` with memory that outlives it.
    static func with<Result>(_ body: (CallMemory) throws -> Result) rethrows -> Result {
        let callMemory = CallMemory()
        return try withExtendedLifetime(callMemory) { try body(callMemory) }
    }

    func array<Item: BitwiseCopyable>(_ items: [Item]) -> UnsafePointer<Item> {
        let block = UnsafeMutablePointer<Item>.allocate(capacity: max(items.count, 1))
        block.initialize(from: items, count: items.count)
        blocks.append(block)
        return UnsafePointer(block)
    }

    func one<Item: BitwiseCopyable>(_ item: Item) -> UnsafePointer<Item> { array([item]) }

    /// A structure as another's `pNext`.
    func link(_ item: some BitwiseCopyable) -> UnsafeRawPointer { UnsafeRawPointer(one(item)) }

    func string(_ text: String) -> UnsafePointer<CChar> { array(Array(text.utf8CString)) }
}
