import CHalationVulkan
import HalationCore

/// Who reads and writes some memory, which decides where it should be.
enum MemoryUse {
    case deviceOnly, upload, readBack
    /// The device, and CUDA on the same GPU.
    case exported

    /// How well a memory type suits, or nil if it does not.
    fileprivate func score(_ flags: VkMemoryPropertyFlags) -> Int? {
        func has(_ flag: VkMemoryPropertyFlagBits) -> Int { flags & flag.rawValue == 0 ? 0 : 1 }
        let (local, visible) = (
            has(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), has(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        )
        let (coherent, cached) = (
            has(VK_MEMORY_PROPERTY_HOST_COHERENT_BIT), has(VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
        )
        // Higher flags mark lazy, protected and vendors' special memory.
        guard flags < VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT.rawValue else { return nil }
        switch self {
        case .deviceOnly, .exported: return 2 * local - visible
        case .upload: return visible * coherent == 1 ? -local : nil
        // Reading memory that the processor does not cache is tens of times slower.
        case .readBack: return visible == 1 ? 2 * cached + coherent : nil
        }
    }
}

extension Device {
    /// `chain` is the allocation's `pNext`.
    func allocate(
        _ needs: VkMemoryRequirements, for use: MemoryUse, chain: UnsafeRawPointer? = nil
    ) throws -> Owned {
        let scores = physical.memoryTypes.enumerated().compactMap { index, flags in
            needs.memoryTypeBits >> index & 1 == 1 ? use.score(flags).map { (index, $0) } : nil
        }
        guard let best = scores.max(by: { $0.1 < $1.1 }) else {
            throw HalationError(.deviceFailed, "\(physical.name) has no suitable kind of memory")
        }
        let info = VkMemoryAllocateInfo(
            sType: VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, pNext: chain,
            allocationSize: needs.size, memoryTypeIndex: UInt32(best.0))
        return try Owned(
            "\(needs.size >> 20) MiB of memory", on: self, info, vkAllocateMemory, vkFreeMemory)
    }
}
