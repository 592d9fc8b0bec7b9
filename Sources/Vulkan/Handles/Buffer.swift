import CHalationVulkan
import HalationCore

/// A buffer and its memory.
final class Buffer {
    let byteCount: Int
    fileprivate let device: Device
    private let buffer: Owned
    fileprivate let memory: Owned

    var handle: VkBuffer { buffer.handle }

    init(on device: Device, byteCount: Int, for use: MemoryUse = .deviceOnly) throws {
        self.device = device
        self.byteCount = byteCount
        buffer = try CallMemory.with { callMemory in
            let info = VkBufferCreateInfo(
                sType: VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, pNext: nil, flags: 0,
                size: VkDeviceSize(byteCount),
                usage: VK_BUFFER_USAGE_TRANSFER_SRC_BIT.rawValue
                    | VK_BUFFER_USAGE_TRANSFER_DST_BIT.rawValue
                    | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT.rawValue
                    | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT.rawValue,
                sharingMode: device.sharingMode,
                queueFamilyIndexCount: UInt32(device.families.count),
                pQueueFamilyIndices: callMemory.array(device.families))
            return try Owned("a buffer", on: device, info, vkCreateBuffer, vkDestroyBuffer)
        }
        var needs = VkMemoryRequirements()
        vkGetBufferMemoryRequirements(device.handle, buffer.handle, &needs)
        memory = try device.allocate(needs, for: use)
        try vkBindBufferMemory(device.handle, buffer.handle, memory.handle, 0).check(
            "bind a buffer")
    }
}

/// A buffer that the host reaches too. It stays mapped for life.
final class HostBuffer {
    let buffer: Buffer
    let base: UnsafeMutableRawPointer

    init(on device: Device, byteCount: Int, for use: MemoryUse) throws {
        buffer = try Buffer(on: device, byteCount: byteCount, for: use)
        var mapped: UnsafeMutableRawPointer?
        try vkMapMemory(device.handle, buffer.memory.handle, 0, VK_WHOLE_SIZE, 0, &mapped).check(
            "map memory")
        guard let mapped else { throw HalationError(.deviceFailed, "cannot map memory") }
        base = mapped
    }

    func write<Item: BitwiseCopyable>(_ items: [Item], at offset: Int) {
        let target = UnsafeMutableRawBufferPointer(
            start: base + offset, count: buffer.byteCount - offset)
        items.withUnsafeBytes(target.copyMemory)
    }

    /// Makes what the device wrote visible to the host.
    func invalidate() throws {
        var range = VkMappedMemoryRange(
            sType: VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, pNext: nil, memory: buffer.memory.handle,
            offset: 0, size: VK_WHOLE_SIZE)
        try vkInvalidateMappedMemoryRanges(buffer.device.handle, 1, &range).check(
            "read a frame back")
    }
}
