import CHalationVulkan
import HalationCore

/// Tells the host that a frame is done.
final class Fence {
    private let device: Device
    private let fence: Owned

    var handle: VkFence { fence.handle }

    init(on device: Device) throws {
        self.device = device
        let info = VkFenceCreateInfo(
            sType: VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, pNext: nil, flags: 0)
        fence = try Owned("a fence", on: device, info, vkCreateFence, vkDestroyFence)
    }

    /// Blocks until the fence is signalled, and makes it ready for the next frame.
    func wait(atMost limit: Duration) throws {
        var handle: VkFence? = handle
        let result = vkWaitForFences(
            device.handle, 1, &handle, VK_TRUE, UInt64(limit.seconds * 1e9))
        guard result != VK_TIMEOUT else { throw HalationError.shaderTimeout(after: limit) }
        try result.check("finish a frame")
        try vkResetFences(device.handle, 1, &handle).check("reset a fence")
    }
}
