import CHalationVulkan
import HalationCore

/// A buffer and its memory.
final class Buffer {
    let byteCount: Int
    let use: MemoryUse
    /// The size of its memory, which may be more.
    let allocatedBytes: Int
    fileprivate let device: Device
    private let buffer: Owned
    fileprivate let memory: Owned

    var handle: VkBuffer { buffer.handle }

    static let exportType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
    static let usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT.rawValue | VK_BUFFER_USAGE_TRANSFER_DST_BIT.rawValue
        | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT.rawValue | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT.rawValue

    init(on device: Device, byteCount: Int, for use: MemoryUse = .deviceOnly) throws {
        self.device = device
        self.byteCount = byteCount
        self.use = use
        let callMemory = CallMemory()
        defer { withExtendedLifetime(callMemory) {} }
        let external = VkExternalMemoryBufferCreateInfo(
            sType: VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, pNext: nil,
            handleTypes: Self.exportType.rawValue)
        let info = VkBufferCreateInfo(
            sType: VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
            pNext: use == .exported ? callMemory.link(external) : nil, flags: 0,
            size: VkDeviceSize(byteCount), usage: Self.usage, sharingMode: device.sharingMode,
            queueFamilyIndexCount: UInt32(device.families.count),
            pQueueFamilyIndices: callMemory.array(device.families))
        buffer = try Owned("a buffer", on: device, info, vkCreateBuffer, vkDestroyBuffer)
        var needs = VkMemoryRequirements()
        vkGetBufferMemoryRequirements(device.handle, buffer.handle, &needs)
        allocatedBytes = Int(needs.size)
        let chain = use == .exported ? Self.exporting(buffer, in: callMemory) : nil
        memory = try device.allocate(needs, for: use, chain: chain)
        try vkBindBufferMemory(device.handle, buffer.handle, memory.handle, 0).check(
            "bind a buffer")
    }

    private static func exporting(_ buffer: Owned, in callMemory: CallMemory) -> UnsafeRawPointer {
        let dedicated = VkMemoryDedicatedAllocateInfo(
            sType: VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, pNext: nil, image: nil,
            buffer: buffer.handle)
        return callMemory.link(
            VkExportMemoryAllocateInfo(
                sType: VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                pNext: callMemory.link(dedicated), handleTypes: exportType.rawValue))
    }

    /// A descriptor of its memory, for the caller to own.
    func export() throws -> Int32 {
        guard use == .exported else {
            throw HalationError(.deviceFailed, "\(device.physical.name) does not export its memory")
        }
        let get: PFN_vkGetMemoryFdKHR = device.function("vkGetMemoryFdKHR")
        var info = VkMemoryGetFdInfoKHR(
            sType: VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, pNext: nil, memory: memory.handle,
            handleType: Self.exportType)
        var descriptor: Int32 = -1
        try get(device.handle, &info, &descriptor).check("export memory")
        return descriptor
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
