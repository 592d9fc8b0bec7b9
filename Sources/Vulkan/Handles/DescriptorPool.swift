import CHalationVulkan

/// The descriptor sets of one frame's passes.
final class DescriptorPool {
    let passCount: Int
    private let device: Device
    private let pool: Owned

    init(on device: Device, passCount: Int, imagesEach: Int) throws {
        self.device = device
        self.passCount = passCount
        let sizes = [
            (VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2), (VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 3),
            (VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1), (VK_DESCRIPTOR_TYPE_SAMPLER, 1),
            (VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, imagesEach),
        ].map { VkDescriptorPoolSize(type: $0, descriptorCount: UInt32($1 * passCount)) }
        pool = try CallMemory.with { callMemory in
            let info = VkDescriptorPoolCreateInfo(
                sType: VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, pNext: nil, flags: 0,
                maxSets: UInt32(passCount), poolSizeCount: UInt32(sizes.count),
                pPoolSizes: callMemory.array(sizes))
            return try Owned(
                "a descriptor pool", on: device, info, vkCreateDescriptorPool,
                vkDestroyDescriptorPool)
        }
    }

    func reset() {
        vkResetDescriptorPool(device.handle, pool.handle, 0)
    }

    func allocate(_ layout: Owned) throws -> VkDescriptorSet {
        try CallMemory.with { callMemory in
            var info = VkDescriptorSetAllocateInfo(
                sType: VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, pNext: nil,
                descriptorPool: pool.handle, descriptorSetCount: 1,
                pSetLayouts: callMemory.one(layout.handle))
            return try create("a descriptor set") {
                vkAllocateDescriptorSets(device.handle, &info, $0)
            }
        }
    }
}
